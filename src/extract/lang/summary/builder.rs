//! Builds a [`Summary`], keeping each name and path once.

use std::{hash::BuildHasher, ops::RangeInclusive};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::{SmolStr, StrExt};

use super::{
    Base, Binding, Declaration, DeclarationId, Decorator, EdgeType, Import, Inheritance, Link,
    Load, Mention, Name, ObjectId, Path, PathId, Paths, Reference, Signature, Summary, SymbolKind,
    doc_tags::doc_tags,
};

#[derive(Default)]
pub struct SummaryBuilder {
    names: IndexSet<SmolStr, FxBuildHasher>,
    paths: IndexSet<Path, FxBuildHasher>,
    listed: Vec<PathId>,
    /// The latest list with each hash.
    lists: FxHashMap<u64, Paths>,
    declarations: Vec<Declaration>,
    signatures: Vec<Signature>,
    namespaces: Vec<(DeclarationId, Name)>,
    receivers: Vec<(DeclarationId, Name)>,
    bases: Vec<Base>,
    statics: Vec<DeclarationId>,
    decorators: Vec<Decorator>,
    doc_tags: Vec<(DeclarationId, Name, Name)>,
    imports: Vec<Import>,
    objects: u32,
    bindings: Vec<Binding>,
    references: Vec<Reference>,
    links: Vec<Link>,
    mentions: Vec<Mention>,
    loads: Vec<(Load, u32)>,
}

impl SummaryBuilder {
    pub fn name(&mut self, text: &str) -> Name {
        let known = self.names.get_index_of(text);
        Name(known.unwrap_or_else(|| self.names.insert_full(text.into()).0) as u32)
    }

    pub fn text(&self, name: Name) -> &str {
        &self.names[name.0 as usize]
    }

    pub fn path(&mut self, path: Path) -> PathId {
        PathId(self.paths.insert_full(path).0 as u32)
    }

    pub fn path_at(&self, id: PathId) -> Path {
        self.paths[id.0 as usize]
    }

    /// The specifier and name of a module's member.
    pub fn imported(&self, path: PathId) -> Option<(&str, &str)> {
        let Path::Member(module, name) = self.path_at(path) else { return None };
        let Path::Module(specifier) = self.path_at(module) else { return None };
        Some((self.text(specifier), self.text(name)))
    }

    /// A list in which an unknown item keeps its place.
    pub fn paths(&mut self, items: &[Option<PathId>]) -> Paths {
        let start = self.listed.len();
        for item in items {
            let item = item.unwrap_or_else(|| self.unknown());
            self.listed.push(item);
        }
        let (earlier, added) = self.listed.split_at(start);
        let hash = FxBuildHasher.hash_one(added);
        if let Some(&known) = self.lists.get(&hash).filter(|it| earlier[it.range()] == *added) {
            self.listed.truncate(start);
            return known;
        }
        let paths = Paths::new(start, items.len());
        self.lists.insert(hash, paths);
        paths
    }

    pub fn listed(&self, paths: Paths) -> &[PathId] {
        &self.listed[paths.range()]
    }

    pub fn declare(
        &mut self,
        name: &str,
        kind: SymbolKind,
        lines: RangeInclusive<u32>,
        parent: Option<DeclarationId>,
    ) -> DeclarationId {
        let (name, (line, end_line)) = (self.name(name), lines.into_inner());
        self.declarations.push(Declaration { name, kind, line, end_line, parent, value: None });
        DeclarationId(self.declarations.len() as u32 - 1)
    }

    pub fn declaration(&self, id: DeclarationId) -> &Declaration {
        &self.declarations[id.0 as usize]
    }

    /// Moves a declaration to the lines that define it again.
    pub fn relocate(&mut self, id: DeclarationId, lines: RangeInclusive<u32>) {
        let declaration = &mut self.declarations[id.0 as usize];
        (declaration.line, declaration.end_line) = lines.into_inner();
    }

    /// Sets [`Declaration::value`], unless it is already known.
    pub fn set_value(&mut self, id: DeclarationId, value: Option<PathId>) {
        let known = &mut self.declarations[id.0 as usize].value;
        *known = known.or(value);
    }

    /// Of several signatures of one declaration, the first counts.
    pub fn signature(
        &mut self,
        owner: DeclarationId,
        type_parameters: usize,
        parameters: &[Option<PathId>],
        is_variadic: bool,
    ) {
        let (type_parameters, parameters) = (type_parameters as u32, self.paths(parameters));
        self.signatures.push(Signature { owner, type_parameters, parameters, is_variadic });
    }

    /// Names the namespace of the declarations that follow.
    pub fn namespace(&mut self, name: &str) {
        let name = self.name(name);
        self.namespaces.push((DeclarationId(self.declarations.len() as u32), name));
    }

    pub fn receiver(&mut self, method: DeclarationId, type_name: &str) {
        let name = self.name(type_name);
        self.receivers.push((method, name));
    }

    /// Members are looked up in bases in the order given. Each base also gives an edge.
    pub fn base(
        &mut self,
        owner: DeclarationId,
        relation: Inheritance,
        path: PathId,
        name: &str,
        line: u32,
    ) {
        let name = self.name(name);
        self.bases.push(Base { owner, relation, path, name, line });
    }

    /// Tells a member of a class from one of the same name that its instances have.
    pub fn mark_static(&mut self, member: DeclarationId) {
        self.statics.push(member);
    }

    pub fn decorator(&mut self, owner: DeclarationId, name: &str) {
        let name = self.name(name);
        self.decorators.push(Decorator { owner, name });
    }

    /// Keeps the tags of a doc comment, which may still have its `/**`, `*` and `//`.
    pub fn doc_comment(&mut self, owner: DeclarationId, comment: &str) {
        for (tag, text) in doc_tags(comment) {
            self.doc_tag(owner, &tag.to_lowercase_smolstr(), text);
        }
    }

    pub fn doc_tag(&mut self, owner: DeclarationId, tag: &str, text: &str) {
        let tag = (owner, self.name(tag), self.name(text));
        self.doc_tags.push(tag);
    }

    /// Returns the import, for the few that have a `member` or are `type_only`.
    pub fn import(&mut self, specifier: &str, edge_type: EdgeType, line: u32) -> &mut Import {
        let specifier = self.name(specifier);
        self.imports.push_mut(Import { specifier, member: None, edge_type, line, type_only: false })
    }

    /// A new, empty object, which [`Path::Object`] stands for.
    pub fn object(&mut self) -> ObjectId {
        self.objects += 1;
        ObjectId(self.objects)
    }

    /// Of several bindings of one name, the last that is known wins.
    pub fn bind(&mut self, object: ObjectId, name: &str, path: PathId) {
        let name = Some(self.name(name));
        self.bindings.push(Binding { object, name, path });
    }

    /// Gives `object` the members of `path` that it lacks: `...path`, or `export * from`.
    pub fn spread(&mut self, object: ObjectId, path: PathId) {
        self.bindings.push(Binding { object, name: None, path });
    }

    pub fn refer(
        &mut self,
        owner: Option<DeclarationId>,
        edge_type: EdgeType,
        path: PathId,
        line: u32,
    ) {
        self.references.push(Reference { owner, path, edge_type, line });
    }

    /// Notes access to process-wide state, such as `env`.
    pub fn ambient(&mut self, owner: Option<DeclarationId>, name: &str, line: u32) {
        let name = self.name(name);
        let path = self.path(Path::Ambient(name));
        self.refer(owner, EdgeType::Call, path, line);
    }

    pub fn link(&mut self, source: PathId, reference: Reference) {
        self.links.push(Link { source, reference });
    }

    pub fn mention(&mut self, path: PathId, line: u32) {
        self.mentions.push(Mention { path, is_documented: false, line });
    }

    pub fn mention_in_docs(&mut self, path: PathId, line: u32) {
        self.mentions.push(Mention { path, is_documented: true, line });
    }

    pub fn load(&mut self, load: Load, line: u32) {
        self.loads.push((load, line));
    }

    /// For a walk that had to read code whose references are not wanted.
    pub fn drop_references(&mut self) {
        (self.references, self.links) = Default::default();
    }

    pub fn finish(mut self) -> Summary {
        let mut text = String::with_capacity(self.names.iter().map(SmolStr::len).sum());
        let append = |name: &SmolStr| {
            text.push_str(name);
            text.len() as u32
        };
        let name_ends = self.names.iter().map(append).collect();

        let names = &self.names;
        self.bindings.sort_by_key(|it| (it.object, it.name.map(|name| &names[name.0 as usize])));
        self.signatures.sort_by_key(|signature| signature.owner);
        self.signatures.dedup_by_key(|signature| signature.owner);
        self.bases.sort_by_key(|base| base.owner);
        self.mentions.sort_unstable();
        self.mentions.dedup_by_key(|mention| mention.path);

        Summary {
            text: text.into(),
            name_ends,
            paths: self.paths.into_iter().collect(),
            listed: self.listed.into(),
            signatures: self.signatures.into(),
            declarations: self.declarations.into(),
            namespaces: self.namespaces.into(),
            receivers: self.receivers.into(),
            bases: self.bases.into(),
            statics: self.statics.into(),
            decorators: self.decorators.into(),
            doc_tags: self.doc_tags.into(),
            imports: self.imports.into(),
            bindings: self.bindings.into(),
            references: self.references.into(),
            links: self.links.into(),
            java: None,
            mentions: self.mentions.into(),
            loads: self.loads.into(),
            is_variant: false,
        }
    }
}
