//! The label file of the routes scorer.

use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::{SmolStr, format_smolstr};

use crate::{
    facts::Line,
    score::{charging::WrittenGlobs, reading, spelling},
};

/// The routes that a backend registers.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RouteLabelFile {
    /// The folders or files whose routes are all labelled; the whole tree by default.
    #[serde(default)]
    pub scope: Vec<SmolStr>,
    /// Whether `a/` and `a` are two URIs. By default they are if `framework` is given, is not
    /// `laravel`, and a label has such a slash.
    trailing_slashes: Option<bool>,
    framework: Option<SmolStr>,
    /// A route for every verb stands for each verb that is labelled at its URI.
    #[serde(default)]
    pub any_serves_each: bool,
    /// URI globs of routes that need no label.
    #[serde(default)]
    pub ignore: Vec<SmolStr>,
    /// For a pattern, globs of the files whose wrong facts count against it.
    #[serde(default)]
    pub pattern_globs: WrittenGlobs,
    /// The labels are a draft that nobody has checked.
    #[serde(default)]
    pub unreviewed: bool,
    /// The labels list only some of what is there, so no fact is wrong.
    #[serde(default)]
    pub partial: bool,
    pub labels: Vec<Label>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Label {
    pub id: SmolStr,
    pub pattern: SmolStr,
    pub method: SmolStr,
    pub uri: SmolStr,
    pub handler: Option<SmolStr>,
    #[serde(default)]
    pub expect: Expect,
    /// Scored only when stated; null demands a route with no name.
    #[serde(default, deserialize_with = "reading::stated")]
    pub name: Option<Option<SmolStr>>,
    #[serde(default, deserialize_with = "reading::stated")]
    pub domain: Option<Option<SmolStr>>,
    pub dynamic: Option<bool>,
    pub file: Option<SmolStr>,
    #[serde(default, deserialize_with = "Line::optional")]
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Expect {
    #[default]
    Live,
    Conditional,
    Overridden,
    Unreachable,
    Absent,
}

impl RouteLabelFile {
    pub fn respell(&mut self) {
        let is_laravel =
            self.framework.as_ref().is_none_or(|it| it.eq_ignore_ascii_case("laravel"));
        let has_slashes = self.labels.iter().any(|label| spelling::has_trailing_slash(&label.uri));
        self.trailing_slashes.get_or_insert(!is_laravel && has_slashes);
        self.scope = self.scope.iter().map(|folder| spelling::path(folder)).collect();
        let mut labels = std::mem::take(&mut self.labels);
        for label in &mut labels {
            label.method = spelling::method(&label.method);
            label.uri = self.uri(&label.uri);
            label.handler = label.handler.as_deref().map(spelling::handler);
            label.file = label.file.as_deref().map(spelling::path);
        }
        labels.sort_by(|a, b| a.id.cmp(&b.id));
        self.labels = labels;
    }

    pub fn keeps_slashes(&self) -> bool {
        self.trailing_slashes == Some(true)
    }

    pub fn uri(&self, written: &str) -> SmolStr {
        let has_slash = self.keeps_slashes() && spelling::has_trailing_slash(written);
        format_smolstr!("{}{}", spelling::uri(written), if has_slash { "/" } else { "" })
    }
}
