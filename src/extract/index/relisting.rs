//! Gives the files in an index the ids of a new listing, in place.

use std::ops::Range;

use super::{
    Index, Tables, encode,
    tables::{Rows, pack_node, unpack_node},
};
use crate::extract::workspace::{FileId, Relisting};

impl Index {
    /// What a file that is gone declared or used goes to its heir, which must be linked again.
    pub(in crate::extract) fn relist(&mut self, relisting: &Relisting) {
        let tables: Tables = postcard::from_bytes(&self.0).expect("an index holds tables");
        let span = |part: &[u8]| -> Range<usize> {
            let start = part.as_ptr().addr() - self.0.as_ptr().addr();
            start..start + part.len()
        };
        let Tables { symbols, edges, dependencies, unresolved, mut packages, .. } = tables;
        let [symbols, edges, dependencies, unresolved] =
            [symbols.0, edges.0, dependencies.0, unresolved.0].map(span);

        let file = |id: &mut u32| *id = relisting.place(FileId(*id)).0;
        let node = |it: &mut u32| *it = pack_node(unpack_node(*it).relisted(relisting));
        Rows::<6>::change(&mut self.0[symbols], |row| file(&mut row[0]));
        Rows::<4>::change(&mut self.0[edges], |row| row[..2].iter_mut().for_each(node));
        Rows::<2>::change(&mut self.0[dependencies], |[from, to]| {
            file(from);
            node(to);
        });
        Rows::<3>::change(&mut self.0[unresolved], |row| file(&mut row[0]));

        let length = encode(&packages).len();
        packages.iter_mut().flat_map(|it| &mut it.files).for_each(|it| file(&mut it.0));
        self.0.replace_end(length, &encode(&packages));
    }
}
