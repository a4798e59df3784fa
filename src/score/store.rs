//! Where labels are read from: the disk, or a git revision.

use std::path::Path;

use smol_str::SmolStr;

use crate::files;

type Listing = anyhow::Result<Option<Vec<SmolStr>>>;

#[derive(Clone, Copy)]
pub struct Store<'a> {
    /// The text of a file. A missing one gives an [`std::io::Error`] that says so.
    pub read: &'a dyn Fn(&Path) -> anyhow::Result<String>,
    /// The files in a folder and below it, by their paths from it; `None` if it is no folder. It may
    /// leave out files that hold no label.
    pub list: &'a dyn Fn(&Path) -> Listing,
}

impl<'a> Store<'a> {
    pub const DISK: Self = Self { read: &files::read_text, list: &files::list };

    /// A store with no folders.
    pub fn of_files(read: &'a dyn Fn(&Path) -> anyhow::Result<String>) -> Self {
        Self { read, list: &|_| Ok(None) }
    }
}
