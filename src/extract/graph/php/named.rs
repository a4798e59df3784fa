//! What Laravel finds by a string: bindings, aliases, policies and Inertia's pages.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::extract::{
    graph::{evaluator::Evaluator, offers::Offers, paths_in_common, value::Value},
    lang::summary::{ObjectId, Path},
    workspace::{FileId, Language, Question, Workspace, paths},
};

pub struct Named<'a> {
    workspace: &'a Workspace,
    /// The files that bind each key, which is in lower case.
    binders: FxHashMap<&'a str, Vec<FileId>>,
    /// By the path below a folder of pages, without its extension.
    pages: OnceLock<FxHashMap<&'a str, Vec<FileId>>>,
}

impl<'a> Named<'a> {
    pub fn new(workspace: &'a Workspace, offers: &'a [Offers]) -> Self {
        let mut binders = FxHashMap::<_, Vec<_>>::default();
        for (file, offers) in workspace.unwatched().files().zip(offers) {
            offers
                .bindings
                .iter()
                .for_each(|key| binders.entry(key.as_str()).or_default().push(file));
        }
        Self { workspace, binders, pages: OnceLock::new() }
    }

    /// The class that is bound to a key, as seen from a file.
    pub fn bound(&self, evaluator: &mut Evaluator, near: FileId, key: &str) -> Value {
        let key = key.to_ascii_lowercase();
        let binder = self.nearest(near, self.binders.get(key.as_str()));
        let class = binder.map(|binder| evaluator.exported(binder, &key));
        class.filter(|class| class.symbol().is_some()).unwrap_or_default()
    }

    /// The component of a page, or else its file.
    pub fn page(&self, evaluator: &mut Evaluator, near: FileId, name: &str) -> Value {
        let pages = self.pages.get_or_init(|| self.find_pages());
        let name = name.replace('.', "/");
        self.workspace.on_behalf_of(near).depend_on(Question::Stem(paths::file_name(&name)));
        let Some(file) = self.nearest(near, pages.get(name.as_str())) else {
            return Value::Unknown;
        };
        evaluator.consult(file);
        let (index, summary) = (evaluator.index, evaluator.index.summary(file));
        // A Vue file declares its component first, and any other exports it.
        let is_vue = self.workspace.language(file) == Some(Language::Vue);
        let first = summary.filter(|_| is_vue).and_then(|it| it.declarations().next());
        let exported = summary.and_then(|it| {
            it.bound(ObjectId::EXPORTS, Some("default")).find_map(|path| match it.path(path) {
                Path::Declared(declaration) => Some(declaration),
                _ => None,
            })
        });
        let component = first.map(|(id, _)| id).or(exported);
        component.map_or(Value::Module(file), |id| Value::Symbol(index.symbol_id(file, id)))
    }

    fn find_pages(&self) -> FxHashMap<&'a str, Vec<FileId>> {
        let mut pages = FxHashMap::<_, Vec<_>>::default();
        for file in self.workspace.unwatched().files() {
            let path = self.workspace.path(file).as_str();
            if let Some((stem, "vue" | "tsx" | "jsx" | "svelte" | "ts" | "js")) =
                path.rsplit_once('.')
                && let Some((_, name)) =
                    stem.split_once("/Pages/").or_else(|| stem.split_once("/pages/"))
            {
                pages.entry(name).or_default().push(file);
            }
        }
        pages
    }

    /// A component wins over a script of the same name.
    fn nearest(&self, near: FileId, files: Option<&Vec<FileId>>) -> Option<FileId> {
        let path = |file| self.workspace.path(file);
        let is_script = |file| path(file).ends_with(".ts") || path(file).ends_with(".js");
        files?
            .iter()
            .copied()
            .max_by_key(|&it| (paths_in_common(path(near), path(it)), !is_script(it)))
    }
}
