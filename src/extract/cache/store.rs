//! The cache's files. Each is whole and from this build of Assay, or it is not used.

use std::{
    cmp::Reverse,
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The most that the cache holds. The entries written longest ago go first.
const MAX_BYTES: u64 = 1 << 30;
const EXTENSION: &str = "assay-cache";

#[derive(Clone)]
pub(super) struct Store {
    folder: PathBuf,
    /// Seeds the checksums, since another build may analyse the same text differently.
    build: u64,
    max_bytes: u64,
}

impl Store {
    pub fn new(folder: PathBuf) -> Option<Self> {
        let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
        let build = format!(
            "{} {} {:?}",
            env!("CARGO_PKG_VERSION"),
            program.len(),
            program.modified().ok()?
        );
        Some(Self { folder, build: xxh3_64(build.as_bytes()), max_bytes: MAX_BYTES })
    }

    pub fn load(&self, key: &str) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path(key)).ok()?;
        let (content, checksum) = bytes.split_last_chunk()?;
        let length = (*checksum == self.checksum(key, &[content])).then_some(content.len())?;
        bytes.truncate(length);
        Some(bytes)
    }

    /// A cache that cannot be written only costs time, so failures are dropped.
    pub fn save(&self, key: &str, parts: &[&[u8]]) {
        let _ = self.write(key, parts).and_then(|()| self.trim());
    }

    fn write(&self, key: &str, parts: &[&[u8]]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let _deferral = crate::files::interrupt::defer();
        // The draft is private to the user, and has the extension so that `trim` clears an abandoned one.
        let draft =
            tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(&self.folder)?;
        let mut writer = BufWriter::with_capacity(1 << 16, draft);
        parts.iter().try_for_each(|part| writer.write_all(part))?;
        writer.write_all(&self.checksum(key, parts))?;
        let draft = writer.into_inner()?;
        // Renaming over a file makes ext4 write the new one out at once, which a cache can do without.
        let _ = fs::remove_file(self.path(key));
        draft.persist(self.path(key))?;
        Ok(())
    }

    fn trim(&self) -> io::Result<()> {
        let is_ours =
            |path: &Path| path.extension().is_some_and(|extension| extension == EXTENSION);
        let paths = fs::read_dir(&self.folder)?
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| is_ours(path));
        let mut entries: Vec<_> =
            paths.filter_map(|path| Some((fs::metadata(&path).ok()?, path))).collect();
        entries.sort_by_key(|(metadata, _)| Reverse(metadata.modified().ok()));
        let mut total = 0;
        for (metadata, path) in entries {
            total += metadata.len();
            if total > self.max_bytes {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn checksum(&self, key: &str, parts: &[&[u8]]) -> [u8; 16] {
        let mut hasher = Xxh3::with_seed(self.build ^ xxh3_64(key.as_bytes()));
        parts.iter().for_each(|part| hasher.update(part));
        hasher.digest128().to_le_bytes()
    }

    pub fn path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{:016x}.{EXTENSION}", xxh3_64(key.as_bytes())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_of_another_build_is_not_used() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::new(folder.path().to_owned()).unwrap();
        store.save("key", &[b"val", b"ue"]);
        assert_eq!(store.load("key").unwrap(), b"value");
        store.build += 1;
        assert_eq!(store.load("key"), None);
    }

    #[test]
    fn the_oldest_entries_go_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.txt"), [0; 500]).unwrap();
        let store = Store { max_bytes: 250, ..Store::new(folder.path().to_owned()).unwrap() };
        store.save("old", &[&[0; 100]]);
        fs::File::options()
            .write(true)
            .open(store.path("old"))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
        store.save("new", &[&[1; 100]]);
        assert!(store.load("old").is_some());
        store.save("newest", &[&[2; 100]]);
        assert_eq!(
            ["old", "new", "newest"].map(|key| store.load(key).is_some()),
            [false, true, true]
        );
        assert!(folder.path().join("notes.txt").exists());
    }
}
