//! An entry with one result for each file. Only the results that are asked for are decoded.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::{REWRITE_SHARE, store::Store};
use crate::extract::workspace::{FileId, Stamp, Workspace};

/// An entry starts with the path, stamp and length of each result. The results follow.
type Header<'a> = Vec<(&'a str, Stamp, usize)>;

pub struct PerFile {
    store: Store,
    key: String,
    bytes: Vec<u8>,
    /// Where in `bytes` each file's result is, by [`FileId`].
    places: Vec<Option<(Stamp, Range<usize>)>>,
}

impl PerFile {
    pub(super) fn load(store: Store, key: String, workspace: &Workspace) -> Self {
        let bytes = store.load(&key).unwrap_or_default();
        let (header, results): (Header, _) = postcard::take_from_bytes(&bytes).unwrap_or_default();
        let listing = workspace.unwatched();
        let mut places = vec![None; listing.files().len()];
        let mut start = bytes.len() - results.len();
        for (path, stamp, length) in header {
            if let Some(file) = listing.find(path).filter(|&it| workspace.path(it) == path) {
                places[file.index()] = Some((stamp, start..start + length));
            }
            start += length;
        }
        Self { store, key, bytes, places }
    }

    /// Whether there is a result for the file, up to date or not.
    pub fn has(&self, file: FileId) -> bool {
        self.places[file.index()].is_some()
    }

    /// The result for a file whose text is unchanged, or as many of its first fields as `T` has,
    /// with its present stamp if that is another.
    pub fn get<T: DeserializeOwned>(
        &self,
        workspace: &Workspace,
        file: FileId,
    ) -> Option<(T, Option<Stamp>)> {
        let (earlier, place) = self.places[file.index()].clone()?;
        let stamp = workspace.confirm(file, earlier)?;
        Some((postcard::from_bytes(&self.bytes[place]).ok()?, (stamp != earlier).then_some(stamp)))
    }

    /// Writes the entry again with these results, if they are a fair share of `total`.
    pub fn renew<T: Serialize + Sync>(
        &self,
        workspace: &Workspace,
        renewed: &[(FileId, Stamp, &T)],
        total: usize,
    ) {
        if renewed.len() * REWRITE_SHARE <= total {
            return;
        }
        let renewed: Vec<_> = (renewed.par_iter())
            .filter_map(|&(file, stamp, it)| Some((file, stamp, postcard::to_stdvec(it).ok()?)))
            .collect();
        let mut results: Vec<Option<(Stamp, &[u8])>> = (self.places.iter().cloned())
            .map(|place| place.map(|(stamp, place)| (stamp, &self.bytes[place])))
            .collect();
        for (file, stamp, result) in &renewed {
            results[file.index()] = Some((*stamp, result));
        }
        let header: Header = (workspace.paths().iter().zip(&results))
            .filter_map(|(path, it)| it.map(|(stamp, result)| (&**path, stamp, result.len())))
            .collect();
        let Ok(header) = postcard::to_stdvec(&header) else { return };
        let results = results.iter().flatten().map(|&(_, result)| result);
        self.store.save(&self.key, &[&header[..]].into_iter().chain(results).collect::<Vec<_>>());
    }
}
