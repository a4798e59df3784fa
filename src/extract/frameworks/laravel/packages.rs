//! The routes that common Composer packages register, by their version and settings.

use itertools::Itertools;

use super::php::Interpreter;
use crate::extract::{
    routes::{ANY_METHOD, Pattern, Route, UNKNOWN_PART},
    workspace::FileId,
};

/// Each line is a method (`*` for any), a URI and perhaps a name. `**` is any rest.
const PACKAGES: &[(&str, &str)] = &[
    ("laravel/framework", "* broadcasting/auth\n* broadcasting/user-auth"),
    ("laravel/sanctum", "GET sanctum/csrf-cookie sanctum.csrf-cookie"),
    (
        "laravel/fortify",
        "GET login login
        POST login login.store
        POST logout logout
        GET register register
        POST register register.store
        GET forgot-password password.request
        POST forgot-password password.email
        GET reset-password/{token} password.reset
        POST reset-password password.update
        GET email/verify verification.notice
        GET email/verify/{id}/{hash} verification.verify
        POST email/verification-notification verification.send
        PUT user/profile-information user-profile-information.update
        PUT user/password user-password.update
        GET user/confirm-password password.confirm
        POST user/confirm-password password.confirm.store
        GET user/confirmed-password-status password.confirmation
        GET two-factor-challenge two-factor.login
        POST two-factor-challenge two-factor.login.store
        POST user/two-factor-authentication two-factor.enable
        DELETE user/two-factor-authentication two-factor.disable
        POST user/confirmed-two-factor-authentication two-factor.confirm
        GET user/two-factor-qr-code two-factor.qr-code
        GET user/two-factor-secret-key two-factor.secret-key
        GET user/two-factor-recovery-codes two-factor.recovery-codes
        POST user/two-factor-recovery-codes two-factor.regenerate-recovery-codes",
    ),
    (
        "laravel/jetstream",
        "GET user/profile profile.show
        DELETE user/other-browser-sessions other-browser-sessions.destroy
        DELETE user/profile-photo current-user-photo.destroy
        DELETE user current-user.destroy
        GET user/api-tokens api-tokens.index
        POST user/api-tokens api-tokens.store
        PUT user/api-tokens/{token} api-tokens.update
        DELETE user/api-tokens/{token} api-tokens.destroy
        GET teams/create teams.create
        POST teams teams.store
        GET teams/{team} teams.show
        PUT teams/{team} teams.update
        DELETE teams/{team} teams.destroy
        PUT current-team current-team.update
        POST teams/{team}/members team-members.store
        PUT teams/{team}/members/{user} team-members.update
        DELETE teams/{team}/members/{user} team-members.destroy
        GET team-invitations/{invitation} team-invitations.accept
        DELETE team-invitations/{invitation} team-invitations.destroy
        GET terms-of-service terms.show
        GET privacy-policy policy.show",
    ),
    (
        "laravel/ui",
        "GET login login
        POST login
        POST logout logout
        GET register register
        POST register
        GET password/reset password.request
        POST password/email password.email
        GET password/reset/{token} password.reset
        POST password/reset password.update
        GET password/confirm password.confirm
        POST password/confirm
        GET email/verify verification.notice
        GET email/verify/{id}/{hash} verification.verify
        POST email/resend verification.resend",
    ),
    (
        "laravel/passport",
        "POST oauth/token passport.token
        POST oauth/token/refresh passport.token.refresh
        GET oauth/authorize passport.authorizations.authorize
        POST oauth/authorize passport.authorizations.approve
        DELETE oauth/authorize passport.authorizations.deny",
    ),
    ("laravel/passkeys", PASSKEYS),
    (
        "laravel/cashier",
        "GET stripe/payment/{id} cashier.payment\nPOST stripe/webhook cashier.webhook",
    ),
    ("laravel/cashier-paddle", "POST paddle/webhook cashier.webhook"),
    ("laravel/horizon", "* horizon/** horizon.**"),
    ("laravel/telescope", "* telescope/** telescope**"),
    ("laravel/pulse", "GET pulse pulse"),
    ("laravel/nova", "* nova-api/** nova.**\n* nova-vendor/**\n* nova/**"),
    ("laravel/vapor-core", "POST vapor/signed-storage-url"),
    ("livewire/livewire", "* livewire/** livewire.**"),
    ("asbiin/laravel-webauthn", "* webauthn/** webauthn.**"),
    ("lab404/laravel-impersonate", "GET impersonate/** impersonate**"),
    ("unisharp/laravel-filemanager", "* laravel-filemanager/** unisharp.**\n* filemanager/**"),
    ("opcodesio/log-viewer", "* log-viewer/** log-viewer.**"),
    ("barryvdh/laravel-debugbar", "* _debugbar/** debugbar.**"),
    ("nuwave/lighthouse", "* graphql graphql"),
    ("rebing/graphql-laravel", "* graphql/** graphql**"),
    ("mews/captcha", "GET captcha/**"),
];

const PASSKEYS: &str = "GET passkeys/login/options passkey.login-options
    POST passkeys/login passkey.login
    GET passkeys/confirm/options passkey.confirm-options
    POST passkeys/confirm passkey.confirm
    GET user/passkeys/options passkey.registration-options
    POST user/passkeys passkey.store
    DELETE user/passkeys/{passkey} passkey.destroy";

const PASSPORT_DEVICES: &str = "* oauth/device/** passport.device**";

/// From version 13 on, an app has to ask for these.
const PASSPORT_JSON_API: &str = "GET oauth/tokens passport.tokens.index
    DELETE oauth/tokens/{token_id} passport.tokens.destroy
    GET oauth/clients passport.clients.index
    POST oauth/clients passport.clients.store
    PUT oauth/clients/{client_id} passport.clients.update
    DELETE oauth/clients/{client_id} passport.clients.destroy
    GET oauth/scopes passport.scopes.index
    GET oauth/personal-access-tokens passport.personal.tokens.index
    POST oauth/personal-access-tokens passport.personal.tokens.store
    DELETE oauth/personal-access-tokens/{token_id} passport.personal.tokens.destroy";

/// The setting that moves a package's routes, and the start of their paths that it replaces.
const PREFIXES: &[(&str, &str, &str)] = &[
    ("laravel/sanctum", "sanctum.prefix", "sanctum"),
    ("laravel/fortify", "fortify.prefix", ""),
    ("laravel/passport", "passport.path", "oauth"),
    ("laravel/cashier", "cashier.path", "stripe"),
    ("laravel/cashier-paddle", "cashier.path", "paddle"),
    ("laravel/horizon", "horizon.path", "horizon"),
    ("laravel/telescope", "telescope.path", "telescope"),
    ("laravel/pulse", "pulse.path", "pulse"),
    ("opcodesio/log-viewer", "log-viewer.route_path", "log-viewer"),
    ("nuwave/lighthouse", "lighthouse.route.uri", "graphql"),
];

/// The routes of the packages that an app requires. Its providers are among the `candidates`.
pub(super) fn routes(app: &mut Interpreter, candidates: &[FileId]) -> Vec<Route> {
    let (layout, workspace) = (app.app.layout, app.workspace);
    // Jetstream brings Fortify along, which only a lockfile shows.
    let has = |package: &str| {
        layout.packages.contains(package)
            || (package == "laravel/fortify" && layout.packages.contains("laravel/jetstream"))
    };
    let asks_for_json_api = || {
        let texts = candidates.iter().filter_map(|&file| workspace.read(file).ok());
        texts.filter(|text| text.contains("$registersJsonApiRoutes")).any(|text| {
            text.lines().any(|line| {
                line.trim_start().starts_with("Passport::$registersJsonApiRoutes = true")
                    || line.contains("\\Passport::$registersJsonApiRoutes = true")
            })
        })
    };
    let mut tables = PACKAGES.iter().copied().filter(|(package, _)| has(package)).collect_vec();
    if has("laravel/fortify") && layout.version("laravel/fortify") >= (1, 37) {
        tables.push(("laravel/fortify", PASSKEYS));
    }
    if has("laravel/passport") {
        let is_recent = layout.version("laravel/passport") >= (13, 0);
        tables.extend(is_recent.then_some(("laravel/passport", PASSPORT_DEVICES)));
        tables.extend(
            (!is_recent || asks_for_json_api()).then_some(("laravel/passport", PASSPORT_JSON_API)),
        );
    }
    let mut routes = Vec::new();
    for (package, lines) in tables {
        let setting = PREFIXES.iter().find(|it| it.0 == package);
        let moved = setting.and_then(|&(_, key, default)| {
            Some((default, app.raw_config(key)?.known_text()?.clone()))
        });
        let (default, prefix) = moved.unwrap_or_default();
        routes.extend(lines.lines().filter_map(|line| route(package, line, default, &prefix)));
    }
    routes
}

/// `prefix` takes the place of `default` at the start of the path.
fn route(package: &str, line: &str, default: &str, prefix: &str) -> Option<Route> {
    let (method, uri, name) = line.split_whitespace().chain([""]).next_tuple()?;
    let rest = uri.strip_prefix(default).unwrap_or(uri);
    let uri =
        [prefix, rest].iter().map(|it| it.trim_matches('/')).filter(|it| !it.is_empty()).join("/");
    Some(Route {
        methods: vec![if method == "*" { ANY_METHOD } else { method }.into()],
        pattern: Pattern::parse(&format!("/{}", uri.replace("/**", "{rest:(/.*)?}"))),
        name: (!name.is_empty()).then(|| name.replace("**", UNKNOWN_PART).into()),
        package: Some(package.into()),
        ..Route::default()
    })
}
