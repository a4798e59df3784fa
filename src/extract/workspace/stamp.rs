//! Tells whether a file still holds the text that was once read from it.

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use crate::{facts::Diagnostic, files::Decoded};

/// The coarsest clock of a common file system. An edit within one tick can leave the times as they were.
pub const CLOCK_TICK: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// Size, times and inode, taken before the read. `None` when the file was too new for them to prove anything.
    pub(super) metadata: Option<u64>,
    content: u128,
}

impl Stamp {
    pub(super) fn new(metadata: Option<u64>, read: &Result<Decoded, Diagnostic>) -> Self {
        let content = match read {
            Ok(decoded) => {
                xxh3_128_with_seed(decoded.text.as_bytes(), 1 + u64::from(decoded.lossy))
            }
            Err(diagnostic) => xxh3_128(diagnostic.message.as_bytes()),
        };
        // A read may fail for a passing cause, so a failure must never go for an untouched file.
        Self { metadata: metadata.filter(|_| read.is_ok()), content }
    }

    pub fn has_content_of(self, other: Self) -> bool {
        self.content == other.content
    }
}

/// A digest of a file's metadata, unless it changed later than one tick before `now`.
pub(super) fn settled_metadata(path: &Path, now: SystemTime) -> Option<u64> {
    let metadata = fs::metadata(path).ok()?;
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    // Programs can set the modification time back, but not the change time.
    #[cfg(unix)]
    let (changed, inode) = {
        use std::os::unix::fs::MetadataExt;
        (
            Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32),
            metadata.ino(),
        )
    };
    #[cfg(not(unix))]
    let (changed, inode) = (modified, 0);
    let age = now.duration_since(UNIX_EPOCH).ok()?.checked_sub(changed)?;
    let fields = [metadata.len(), modified.as_nanos() as u64, changed.as_nanos() as u64, inode];
    (age > CLOCK_TICK).then(|| xxh3_64(fields.map(u64::to_le_bytes).as_flattened()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_read_never_passes_for_an_untouched_file() {
        let failure = Err(Diagnostic::unparsed("a.php", None, "not read: Input/output error"));
        assert_eq!(Stamp::new(Some(7), &failure).metadata, None);
        assert_eq!(Stamp::new(Some(7), &Ok(crate::files::decode(b"<?php"))).metadata, Some(7));
    }
}
