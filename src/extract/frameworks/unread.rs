//! Backends that Assay knows of but cannot read. They are named, so that their silence is not taken
//! for an app with no routes.

use crate::{
    extract::{
        manifests::is_test,
        routes::RouteTable,
        workspace::{Workspace, paths},
    },
    facts::Diagnostic,
};

/// A framework, and the text in a manifest that declares the dependency on it.
type Sign = (&'static str, &'static str);

/// By the end of a manifest's name.
const SIGNS: &[(&[&str], &[Sign])] = &[
    (&["Gemfile"], &[("Rails", "gem \"rails\""), ("Rails", "gem 'rails'"), ("Sinatra", "sinatra")]),
    (
        &["composer.json"],
        &[
            ("Symfony", "\"symfony/framework-bundle\""),
            ("Slim", "\"slim/slim\""),
            ("Lumen", "\"laravel/lumen-framework\""),
            ("CakePHP", "\"cakephp/cakephp\""),
            ("CodeIgniter", "\"codeigniter4/framework\""),
            ("Yii", "\"yiisoft/yii2\""),
        ],
    ),
    (
        &["package.json"],
        &[
            ("hapi", "\"@hapi/hapi\""),
            ("AdonisJS", "\"@adonisjs/core\""),
            ("restify", "\"restify\":"),
            ("Sails", "\"sails\":"),
            ("Elysia", "\"elysia\":"),
            ("tsoa", "\"tsoa\":"),
            ("routing-controllers", "\"routing-controllers\":"),
        ],
    ),
    (
        &["pyproject.toml", "requirements.txt", "Pipfile"],
        &[
            ("Sanic", "sanic"),
            ("Litestar", "litestar"),
            ("Django Ninja", "django-ninja"),
            ("Pyramid", "pyramid"),
        ],
    ),
    (
        &["go.mod"],
        &[("Fiber", "gofiber/fiber"), ("Beego", "beego/beego"), ("Iris", "kataras/iris")],
    ),
    (
        &["pom.xml", "build.gradle", "build.gradle.kts"],
        &[
            ("Quarkus", "io.quarkus"),
            ("Micronaut", "io.micronaut"),
            ("Ktor", "ktor-server"),
            ("Jersey", "jersey-server"),
        ],
    ),
    (&[".csproj"], &[("ASP.NET", "Microsoft.NET.Sdk.Web")]),
    (&["mix.exs"], &[("Phoenix", "{:phoenix,")]),
    (&["Cargo.toml"], &[("Axum", "\naxum"), ("Actix Web", "\nactix-web"), ("Rocket", "\nrocket")]),
];

pub fn unread_backends(workspace: &Workspace) -> RouteTable {
    let mut table = RouteTable::default();
    // The index keeps no diagnostic of the routes.
    for file in workspace.unwatched().files().filter(|&file| workspace.language(file).is_none()) {
        let (path, name) = (workspace.path(file), paths::file_name(workspace.path(file)));
        let signs = SIGNS.iter().find(|(endings, _)| endings.iter().any(|it| name.ends_with(it)));
        let Some((_, signs)) = signs.filter(|_| !is_test(path)) else { continue };
        let text = workspace.read(file).unwrap_or_default();
        for (framework, sign) in *signs {
            let Some(start) = text.find(sign) else { continue };
            let line = text[..start + sign.len()].lines().count() as u32;
            let message =
                format!("this is a backend on {framework}, whose routes Assay cannot read");
            table.diagnostics.push(Diagnostic::unknown(path.clone(), line, message));
        }
    }
    table
}
