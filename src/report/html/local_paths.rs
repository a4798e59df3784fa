//! Keeps the folders of this machine out of messages, since pages get passed around.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex::{Captures, Regex};

use crate::files;

/// The root and two folders. One folder alone, such as `/home`, also starts many URLs.
const TOP_PARTS: usize = 3;

/// The name that stands for a folder.
pub(super) fn folder_name(folder: &Path) -> String {
    let real = files::real_path(folder).unwrap_or_default();
    real.file_name().map_or("root".into(), |name| name.to_string_lossy().into_owned())
}

/// Shortens the absolute paths in free text, such as what a failed command printed.
pub(super) struct LocalPaths {
    path: Regex,
}

impl LocalPaths {
    /// The folders down to `root` may have spaces in their names, which would otherwise end a path.
    pub fn new(root: &Path) -> Self {
        let real = files::real_path(root).unwrap_or_default();
        let spellings = real.ancestors().filter_map(Path::to_str).filter(|it| it.contains(' '));
        let spellings = spellings.map(regex::escape);
        let starts = spellings.chain([r"/|[A-Za-z]:\\".to_owned()]).join("|");
        let pattern = format!(r#"(^|[\s"'`(\[=]|file://)((?:{starts})[^\s"'`)\]:,;]*)"#);
        Self { path: Regex::new(&pattern).expect("the folders are escaped") }
    }

    /// For text that may also hold URLs and JSON pointers: only paths into real folders are cut.
    pub fn hide(&self, text: &str) -> String {
        self.shorten(text, |path| PathBuf::from_iter(path.components().take(TOP_PARTS)).exists())
    }

    /// For text about files that may be missing.
    pub fn hide_all(&self, text: &str) -> String {
        self.shorten(text, |_| true)
    }

    fn shorten(&self, text: &str, is_local: impl Fn(&Path) -> bool) -> String {
        let last_part = |found: &Captures| {
            let path = Path::new(&found[2]);
            match path.file_name().filter(|_| is_local(path)) {
                Some(name) => format!("{}…/{}", &found[1], name.display()),
                None => found[0].to_owned(),
            }
        };
        self.path.replace_all(text, last_part).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_hidden_and_urls_are_kept() {
        let scratch = tempfile::tempdir().unwrap();
        let spaced = scratch.path().join("my work").join("shop");
        let text = format!(
            "cannot scan {}/: `{}` said /home/no-such-feed is 1 / 2",
            spaced.display(),
            scratch.path().join("tool.py").display()
        );
        assert_eq!(
            LocalPaths::new(&spaced).hide(&text),
            "cannot scan …/shop: `…/tool.py` said /home/no-such-feed is 1 / 2"
        );
    }
}
