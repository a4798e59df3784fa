//! Loads and includes PHP files. Each is parsed once, when it is first reached.

use std::{ops::Range, rc::Rc};

use mago_syntax::ast::{Program, Statement};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::{
    BYTES_PER_ELEMENT, COPIED_PER_STEP, Flow, Interpreter, READ_PER_STEP, ScopeId, Slots,
    SourceLine, Value, functions::Frame, is_unknown,
};
use crate::extract::{
    frameworks::laravel::{prelude, sweep},
    lang::{
        Source,
        php::syntax::{self, Names},
    },
    workspace::{FileId, Language, paths},
};

/// Where interpreted code believes the scanned tree to be.
const ROOT: &str = "/srv/tree";

/// What the files of [`prelude::LIBRARY`] are called.
const LIBRARY: &str = "library";

pub fn absolute(path: &str) -> SmolStr {
    if path.is_empty() { ROOT.into() } else { format_smolstr!("{ROOT}/{path}") }
}

/// The path in the tree of an absolute path.
pub fn relative(path: &str) -> Option<String> {
    paths::join("", path.replace('\\', "/").strip_prefix(ROOT)?.trim_start_matches('/'))
}

pub struct File<'a> {
    /// `None` for the prelude.
    pub id: Option<FileId>,
    pub source: Source<'a>,
}

impl File<'_> {
    pub fn is_library(&self) -> bool {
        self.id.is_none() && self.source.path == LIBRARY
    }

    pub fn place(&self, offset: u32) -> Option<SourceLine> {
        Some(SourceLine { file: self.id?, line: self.source.line(offset) })
    }

    pub fn text(&self, range: Range<u32>) -> &str {
        self.source.text.get(range.start as usize..range.end as usize).unwrap_or_default()
    }
}

/// One namespace of one file.
pub struct Context<'a> {
    pub file: Rc<File<'a>>,
    pub names: Names<'a>,
    pub statements: &'a [Statement<'a>],
}

impl Context<'_> {
    pub(super) fn empty() -> Self {
        let file = Rc::new(File { id: None, source: Source::new("", Language::Php, "") });
        Self { file, names: Names::default(), statements: &[] }
    }
}

#[derive(Default)]
pub struct Files<'a> {
    loaded: FxHashMap<FileId, Rc<[Rc<Context<'a>>]>>,
    /// The scopes that each file has run in.
    included: FxHashMap<FileId, Vec<ScopeId>>,
    running: Vec<FileId>,
    /// The static and global variables of all files.
    pub(super) lasting: Slots<'a>,
    /// Which of [`prelude::ON_DEMAND`] are parsed.
    demanded: [bool; prelude::ON_DEMAND.len()],
}

impl Files<'_> {
    pub fn is_loaded(&self, file: FileId) -> bool {
        self.loaded.contains_key(&file)
    }

    pub fn has_run(&self, file: FileId) -> bool {
        self.included.contains_key(&file)
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn load_prelude(&mut self) {
        let library = prelude::LIBRARY.map(|source| (LIBRARY, source));
        for (name, source) in library.into_iter().chain(prelude::SOURCES.map(|it| ("prelude", it)))
        {
            for context in self.parse(None, name, source) {
                let constants = context
                    .statements
                    .iter()
                    .filter(|statement| matches!(statement, Statement::Constant(_)));
                for statement in constants {
                    self.run(std::slice::from_ref(statement));
                }
            }
        }
    }

    /// Loads the part of the prelude that may declare a class, given by its folded name.
    pub(super) fn load_prelude_for(&mut self, class: &str) {
        for (index, (starts, source)) in prelude::ON_DEMAND.into_iter().enumerate() {
            if starts.iter().any(|start| class.starts_with(start)) && !self.files.demanded[index] {
                self.files.demanded[index] = true;
                self.parse(None, "prelude", source);
            }
        }
    }

    /// A file's namespaces. Loading it declares its classes and functions.
    pub fn file(&mut self, id: FileId) -> Rc<[Rc<Context<'a>>]> {
        if let Some(contexts) = self.files.loaded.get(&id) {
            return contexts.clone();
        }
        let workspace = self.workspace;
        let contexts: Rc<[_]> = match workspace.read(id) {
            Ok(text) => {
                self.parse(Some(id), workspace.path(id), self.arena.alloc_str(&text)).into()
            }
            Err(diagnostic) => {
                self.diagnostics.insert(diagnostic);
                Rc::new([])
            }
        };
        self.files.loaded.insert(id, contexts.clone());
        contexts
    }

    fn parse(&mut self, id: Option<FileId>, path: &'a str, text: &'a str) -> Vec<Rc<Context<'a>>> {
        let source = Source::new(path, Language::Php, text);
        let parsed = syntax::parse(self.arena, &source);
        self.diagnostics.extend(parsed.error);
        let contexts = contexts(&Rc::new(File { id, source }), parsed.program);
        for context in &contexts {
            context.statements.iter().for_each(|statement| self.declare(context, statement));
        }
        contexts
    }

    /// Whether a part of the app's code mentions the router, or includes a file.
    pub fn may_add_routes(&mut self, context: &Context, range: Range<u32>) -> bool {
        self.charge(range.len() / BYTES_PER_ELEMENT / READ_PER_STEP);
        let text = context.file.text(range);
        let words =
            ["require ", "require(", "require_once", "include ", "include(", "include_once"];
        context.file.id.is_some()
            && (sweep::mentions_routes(text) || words.iter().any(|word| text.contains(word)))
    }

    /// The file at a path that is absolute, or relative to the running file or the app.
    pub fn locate(&self, path: &str) -> Option<FileId> {
        if let Some(path) = relative(path) {
            return self.workspace.find(&path);
        }
        let here = paths::parent(self.workspace.path(self.place.file));
        let path = path.replace('\\', "/");
        let mut folders = [here, &self.app.root].into_iter().filter(|_| !path.starts_with('/'));
        folders.find_map(|folder| self.workspace.find_in(folder, &path))
    }

    /// `require` and its kin: the file shares the variables of the code that includes it.
    pub(super) fn include_path(&mut self, path: &str, once: bool) -> Value<'a> {
        let Some(id) = self.locate(path).filter(|_| !path.contains(is_unknown)) else {
            let is_about_routes = |path: &str| path.to_ascii_lowercase().contains("route");
            let in_route_code = is_about_routes(self.workspace.path(self.place.file))
                || sweep::mentions_routes(self.frame.context.file.source.text);
            if self.router.is_in_group()
                || is_about_routes(path)
                || (in_route_code && path.contains(is_unknown))
            {
                self.mount_unseen(path);
            }
            if self.frame.context.file.id.is_some() && !path.ends_with("autoload.php") {
                self.forget_variables();
            }
            return Value::UNKNOWN;
        };
        let earlier = self.files.included.get(&id).filter(|_| once).map_or(&[][..], Vec::as_slice);
        let (has_run, compared) = (self.covers_scope(earlier), earlier.len());
        self.charge(compared / COPIED_PER_STEP);
        if has_run {
            return Value::Bool(true);
        }
        let Frame { locals, this, owner, class, context, .. } = &self.frame;
        let frame = Frame::new(context.clone(), locals.clone());
        self.include_in(
            id,
            Frame { this: this.clone(), owner: owner.clone(), class: class.clone(), ..frame },
        )
    }

    /// Runs a file with the given variables, of which one may be `this`.
    pub fn include(&mut self, id: FileId, variables: &[(&str, Value<'a>)]) -> Value<'a> {
        let locals = self.new_slots();
        for (name, value) in variables {
            locals.set(name, value.clone());
        }
        let frame =
            Frame { this: locals.remove("this"), ..Frame::new(self.frame.context.clone(), locals) };
        self.include_in(id, frame)
    }

    fn include_in(&mut self, id: FileId, frame: Frame<'a>) -> Value<'a> {
        if self.files.running.contains(&id) {
            let path = self.workspace.path(id);
            self.note(format!("{path} includes itself; the cycle is followed once"));
            return Value::UNKNOWN;
        }
        let contexts = self.file(id);
        self.files.included.entry(id).or_default().push(self.scope);
        self.files.running.push(id);
        let result = self.in_frame(frame, Value::Int(1), |this| {
            let mut flows = contexts.iter().map(|context| {
                this.frame.context = context.clone();
                this.run(context.statements)
            });
            flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
        });
        self.files.running.pop();
        result
    }
}

fn contexts<'a>(file: &Rc<File<'a>>, program: &'a Program<'a>) -> Vec<Rc<Context<'a>>> {
    let namespaces = program.statements.iter().filter_map(|statement| match statement {
        Statement::Namespace(namespace) => {
            let names = Some(Names::inside(namespace))
                .filter(|names| names.namespace() != prelude::BUILTIN_NAMESPACE);
            Some((names.unwrap_or_default(), namespace.statements().as_slice()))
        }
        _ => None,
    });
    let sections =
        [(Names::default(), program.statements.as_slice())].into_iter().chain(namespaces);
    sections
        .map(|(mut names, statements)| {
            for statement in statements {
                if let Statement::Use(statement) = statement {
                    syntax::imports(statement).iter().for_each(|import| names.add(import));
                }
            }
            Rc::new(Context { file: file.clone(), names, statements })
        })
        .collect()
}
