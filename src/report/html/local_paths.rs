//! Keeps the folders of this machine out of messages, since pages get passed around.

use std::path::Path;

use itertools::Itertools;
use regex::{Captures, Regex};

use crate::files;

/// The name that stands for a folder.
pub(super) fn folder_name(folder: &Path) -> String {
    let real = files::real_path(&folder.join(".")).unwrap_or_default();
    real.file_name().map_or("root".into(), |name| name.to_string_lossy().into_owned())
}

/// Shortens the absolute paths in free text, such as what a failed command printed.
pub(super) struct LocalPaths {
    path: Regex,
}

impl LocalPaths {
    /// The folders down to `root` may have spaces in their names, which would otherwise end a path.
    pub fn new(root: &Path) -> Self {
        let real = files::real_path(&root.join(".")).unwrap_or_default();
        let spellings = real.ancestors().filter_map(Path::to_str).filter(|it| it.contains(' '));
        let spellings = spellings.map(regex::escape);
        let starts = spellings.chain([r"/|[A-Za-z]:\\".to_owned()]).join("|");
        let pattern = format!(r#"(^|[\s"'`(\[=]|file://)((?:{starts})[^\s"'`)\]]*)"#);
        Self { path: Regex::new(&pattern).expect("the folders are escaped") }
    }

    /// Leaves the last part of each path. A URL's path stays, because its top folder does not exist.
    pub fn hide(&self, text: &str) -> String {
        let shorten = |found: &Captures| {
            let path = Path::new(&found[2]);
            let top = path.ancestors().filter(|folder| folder.parent().is_some()).last();
            match path.file_name().filter(|_| top.is_some_and(Path::exists)) {
                Some(name) => format!("{}…/{}", &found[1], name.display()),
                None => found[0].to_owned(),
            }
        };
        self.path.replace_all(text, shorten).into_owned()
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
            "cannot scan {}: `{}` said /api/users is 1 / 2",
            spaced.display(),
            scratch.path().join("tool.py").display()
        );
        assert_eq!(
            LocalPaths::new(&spaced).hide(&text),
            "cannot scan …/shop: `…/tool.py` said /api/users is 1 / 2"
        );
    }
}
