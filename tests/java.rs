//! Java and Spring through the commands.

mod support;

use itertools::Itertools;
use serde_json::Value;
use support::{assay, tree, write};

fn column(rows: &Value, key: &str) -> Vec<String> {
    let text = |row: &Value| row[key].as_str().unwrap_or_default().to_owned();
    rows.as_array().unwrap().iter().map(text).collect()
}

#[test]
fn rules_judge_what_no_import_names() {
    let folder = tree(
        r#"
//- .assay/architecture.jsonc
{
  "scope": { "types": ["import"] },
  "layers": [
    { "name": "Web", "selectors": [{ "decorator": "org.springframework.stereotype.Controller" }] },
    { "name": "Store", "selectors": [{ "path": "store/**" }] },
    { "name": "Sql", "selectors": [{ "builtin": "java.sql" }] }
  ],
  "rules": { "Store": ["Sql"] }
}
//- store/Loans.java
package store;
public class Loans { java.sql.Connection link; }
//- web/Wildcard.java
package web;
import org.springframework.stereotype.*;
import store.*;
@Controller class Wildcard { void run(Loans loans) {} }
//- web/Qualified.java
package web;
@org.springframework.stereotype.Controller class Qualified { java.sql.Date day() { return null; } }
"#,
    );
    let report = assay(&folder, "check --format json").exits(1).json();
    let files = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["source"]["file"].as_str().unwrap())
        .sorted()
        .dedup()
        .collect_vec();
    assert_eq!(files, ["web/Qualified.java", "web/Wildcard.java"]);
}

const APP: &str = r#"
//- pom.xml
<project><parent><artifactId>spring-boot-starter-parent</artifactId><version>VERSION</version></parent></project>
//- src/main/resources/application.properties
server.servlet.contextPath=${BASE:/v1}
//- src/main/java/app/Books.java
package app;
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("/books") class Books {
    @GetMapping("/{id:\\d+}") void show() {}
    @GetMapping("/{slug}") void bySlug() {}
    @GetMapping("/new") void form() {}
    @GetMapping("/files/{*path}") void file() {}
    @PostMapping void create() {}
}
//- web/api.js
fetch('/v1/books/7')
fetch('/v1/books/dune')
fetch('/v1/books/new')
fetch('/v1/books/files/a/b.pdf')
fetch('/v1/books/', { method: 'POST' })
fetch('/books/7')
"#;

#[test]
fn spring_serves_a_call_with_its_most_specific_route() {
    for (version, with_slash) in [("3.2.0", ""), ("2.7.18", "Books.create")] {
        let folder = tree(&APP.replace("VERSION", version));
        let facts = assay(&folder, "extract --json").exits(0).json();
        let expected = ["Books.show", "Books.bySlug", "Books.form", "Books.file", with_slash, ""];
        assert_eq!(column(&facts["calls"], "handler"), expected, "{version}");
        assert!(column(&facts["edges"], "type").contains(&"http".to_owned()));
    }
}

#[test]
fn spring_reports_what_it_cannot_work_out() {
    let folder = tree(APP);
    let more = r#"package app;
import org.springframework.web.bind.annotation.*;
@RestController class More {
    @GetMapping(lib.Paths.ROOT + "/a") void constant() {}
    @GetMapping("${unset}/b") void setting() {}
    @GetMapping(LOOP) void cycle() {}
    static final String LOOP = More.LOOP + More.LOOP;
    RouterFunction<ServerResponse> functional() { return null; }
}"#;
    write(&folder, "src/main/java/app/More.java", more);
    let facts = assay(&folder, "routes --json --env BASE=/v2").exits(0).json();
    let unknown = column(&facts["routes"], "uri").into_iter().filter(|it| it.contains("{?}"));
    assert_eq!(unknown.collect_vec(), ["v2/{?}", "v2/{?}/a", "v2/{?}/b"]);
    let lines =
        facts["diagnostics"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap());
    assert_eq!(lines.sorted().collect_vec(), [4, 5, 6, 8]);
}

#[test]
fn spring_puts_a_prefix_before_the_controllers_that_it_selects() {
    let prefixed = |test: &str| {
        let folder = tree(APP);
        let code = format!(
            r#"@Configuration class Web {{ void paths(P it) {{ it.addPathPrefix("/api", {test}); }} }}"#
        );
        write(&folder, "src/main/java/app/Web.java", code);
        column(&assay(&folder, "routes --json --method POST").exits(0).json()["routes"], "uri")
            .remove(0)
    };
    assert_eq!(
        prefixed("HandlerTypePredicate.forAnnotation(RestController.class)"),
        "v1/api/books"
    );
    assert_eq!(prefixed("it -> it.isAnnotationPresent(Admin.class)"), "v1/books");
    assert_eq!(prefixed("this::isApi"), "v1/{?}/books");
}

#[test]
fn spring_knows_a_context_path_only_if_every_possible_profile_agrees() {
    let uri = |files: &[(&str, &str)]| {
        let folder = tree(APP);
        for (name, text) in files {
            write(&folder, &format!("src/main/resources/application{name}"), text);
        }
        let facts = assay(&folder, "routes --json --method POST").exits(0).json();
        column(&facts["routes"], "uri").remove(0)
    };
    let chosen = (".properties", "spring.profiles.active=@env@");
    let [dev, prod] = ["-dev.yml", "-prod.yml"].map(|it| (it, "server.servlet.context-path: /a"));
    assert_eq!(uri(&[chosen, dev, prod]), "a/books");
    assert_eq!(uri(&[chosen, dev, ("-prod.yml", "server.port: 80")]), "{?}/books");
    assert_eq!(uri(&[(".properties", ""), (".yml", "server: [")]), "{?}/books");
}

#[test]
fn spring_finds_a_controller_that_has_only_the_apps_annotations() {
    let folder = tree(APP);
    let api = r#"package app; @RestController @RequestMapping("/loans") @interface Api {}"#;
    write(&folder, "src/main/java/app/Api.java", api);
    let base = "package app; abstract class Base { @DeleteMapping void clear() {} }";
    write(&folder, "src/main/java/app/Base.java", base);
    write(&folder, "src/main/java/app/Loans.java", "package app; @Api class Loans extends Base {}");
    let facts = assay(&folder, "routes --json --method DELETE").exits(0).json();
    assert_eq!(column(&facts["routes"], "handler"), ["Loans.clear"]);
    assert_eq!(column(&facts["routes"], "uri"), ["v1/loans"]);
}
