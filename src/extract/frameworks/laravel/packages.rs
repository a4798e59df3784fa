//! The routes that common Composer packages register, at their default paths.

use std::collections::BTreeSet;

use itertools::Itertools;
use smol_str::SmolStr;

use crate::extract::routes::{ANY_METHOD, Pattern, Route, UNKNOWN_PART};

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
    ("laravel/passport", "* oauth/** passport.**"),
    ("laravel/cashier", "* stripe/** cashier.**"),
    ("laravel/cashier-paddle", "* paddle/** cashier.**"),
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

/// The routes of those packages that are `required`.
pub(super) fn routes(required: &BTreeSet<SmolStr>) -> impl Iterator<Item = Route> {
    // Jetstream brings Fortify along, which only a lockfile shows.
    let is_required = |package| {
        required.contains(package)
            || (package == "laravel/fortify" && required.contains("laravel/jetstream"))
    };
    let packages = PACKAGES.iter().filter(move |(package, _)| is_required(*package));
    packages
        .flat_map(|&(package, lines)| lines.lines().filter_map(move |line| route(package, line)))
}

fn route(package: &str, line: &str) -> Option<Route> {
    let (method, uri, name) = line.split_whitespace().chain([""]).next_tuple()?;
    Some(Route {
        methods: vec![if method == "*" { ANY_METHOD } else { method }.into()],
        pattern: Pattern::parse(&format!("/{}", uri.replace("/**", "{rest:(/.*)?}"))),
        name: (!name.is_empty()).then(|| name.replace("**", UNKNOWN_PART).into()),
        package: Some(package.into()),
        ..Route::default()
    })
}
