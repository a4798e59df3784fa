//! Where Laravel finds code by a string: relations, casts, policies, bindings and Inertia's pages.

use heck::ToLowerCamelCase;
use mago_span::{HasSpan, Span};
use mago_syntax::ast::{Expression, Method, Statement};
use smol_str::format_smolstr;

use super::{
    Front,
    calls::{Invocation, Receiver},
    syntax::{entries, is_class_constant, last_segment, string, text},
};
use crate::extract::lang::summary::{EdgeType, ObjectId, Path, PathId, Reference};

/// Opens a global name that a string gives: the key of a binding, or a facade's alias.
pub const BINDING_MARK: &str = "@";
/// Opens the name of an Inertia page.
pub const PAGE_MARK: &str = "/";
/// The members that lead from a query, a list or a class to its model, and from that to its policy.
pub const MODEL: &str = "(model)";
pub const POLICY: &str = "(policy)";

/// The natives for Eloquent. The first part of each is the model.
pub const QUERY: &str = "query";
pub const RELATION_TO_ONE: &str = "to one";
pub const RELATION_TO_MANY: &str = "to many";
/// Its part is an enum or a caster.
pub const CAST: &str = "cast";
/// Its second part is the model's own factory.
pub const FACTORY: &str = "factory";

/// The native for a relation, by the name of its method or class.
pub(super) fn relation_kind(name: &str) -> Option<&'static str> {
    let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let many =
        ["hasMany", "hasManyThrough", "belongsToMany", "morphMany", "morphToMany", "morphedByMany"];
    (is_among(&["hasOne", "hasOneThrough", "belongsTo", "morphOne"]).then_some(RELATION_TO_ONE))
        .or_else(|| is_among(&many).then_some(RELATION_TO_MANY))
}

impl Invocation<'_> {
    pub fn registers_route(&self) -> bool {
        matches!(
            self.name,
            "get" | "post" | "put" | "patch" | "delete" | "options" | "any" | "match" | "fallback"
        )
    }

    fn names_relations(&self) -> bool {
        matches!(
            self.name,
            "with"
                | "withCount"
                | "withExists"
                | "load"
                | "loadMissing"
                | "loadCount"
                | "has"
                | "doesntHave"
                | "whereHas"
                | "orWhereHas"
                | "whereDoesntHave"
                | "withWhereHas"
                | "whereRelation"
                | "whenLoaded"
        )
    }
}

impl<'a> Front<'a> {
    pub(super) fn conventions(&mut self, call: &Invocation<'a>) -> Option<()> {
        match call.name {
            "inertia" if call.receiver == Receiver::None => self.page(call.text(0)?, call.span),
            "inertia" => self.page(call.text(1)?, call.span),
            "render" if self.is_inertia(call.owner?) => self.page(call.text(0)?, call.span),
            "authorize" | "can" | "cannot" | "allows" | "denies" | "inspect" => {
                let subject = entries(call.written(1)?)
                    .next()
                    .map_or(call.values[1], |_| Some(self.out.item(call.values[1]?, 0)));
                // An index links a file again when a name that it holds is offered anew.
                if let Some(own) = self.class.id.map(|id| self.out.declaration(id).name) {
                    self.out.path(Path::Global(own));
                }
                let policy = self.out.member(subject?, POLICY);
                self.member_use(
                    EdgeType::Reference,
                    Some(policy),
                    &call.text(0)?.to_lower_camel_case(),
                    call.span,
                );
            }
            _ if call.names_relations() => {
                let first = call.written(0)?;
                let listed = entries(first).map(|(key, value)| key.unwrap_or(value));
                let further = call.arguments.iter().skip(1).map(|it| it.value());
                let further =
                    further.filter(|_| matches!(call.name, "with" | "load" | "loadMissing"));
                for name in listed.chain([first]).chain(further) {
                    self.related_model(call.owner?, name);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Notes each relation in `'album.artist:id,name'`, and gives the model at the end.
    fn related_model(&mut self, owner: PathId, names: &Expression) -> Option<PathId> {
        let path = string(names)?.split([':', ' ']).next()?;
        let last = path.split('.').take(8).fold(owner, |owner, name| {
            let model = self.out.member(owner, MODEL);
            let relation = self.out.member(model, &format_smolstr!("${name}"));
            self.refer(EdgeType::Reference, relation, names.span());
            relation
        });
        Some(self.out.member(last, MODEL))
    }

    /// The callback of `whereHas('songs', ...)` gets a query for songs.
    pub(super) fn callback_of_relation(&mut self, call: &Invocation) -> Option<PathId> {
        let model =
            self.related_model(call.owner.filter(|_| call.names_relations())?, call.written(0)?)?;
        Some(self.query_callback(model))
    }

    /// A scope gets a query for its model.
    pub(super) fn scope_function(&mut self, method: &Method) -> Option<PathId> {
        let attributes = method.attribute_lists.iter().flat_map(|list| list.attributes.iter());
        let mut names = attributes.map(|it| last_segment(text(it.name.value())));
        let is_scope = method.name.value.starts_with(b"scope") || names.any(|name| name == "Scope");
        let model = is_scope.then(|| self.this())??;
        Some(self.query_callback(model))
    }

    fn query_callback(&mut self, model: PathId) -> PathId {
        let query = self.out.native(QUERY, &[Some(model)]);
        self.out.function(None, &[Some(query)])
    }

    /// A value of `Builder<Song>` or `HasMany<Song>`.
    pub(super) fn query_type(&mut self, class: PathId, model: PathId) -> Option<PathId> {
        let name =
            last_segment(self.global_name(class).filter(|it| it.starts_with("Illuminate\\"))?);
        let kind = relation_kind(name).or((name == "Builder").then_some(QUERY))?;
        Some(self.out.native(kind, &[Some(model)]))
    }

    pub(super) fn factory(&mut self, model: PathId) -> Option<PathId> {
        let name = self.global_name(model)?;
        let below = name.split_once("\\Models\\").map_or(last_segment(name), |(_, below)| below);
        let own = self.out.global(&format!("Database\\Factories\\{below}Factory"));
        let parts = [model, own].map(|class| Some(self.out.instance(class)));
        Some(self.out.native(FACTORY, &parts))
    }

    fn is_inertia(&self, owner: PathId) -> bool {
        let (Path::Instance(named) | Path::Call(named)) = self.out.path_at(owner) else {
            return matches!(self.global_name(owner), Some("Inertia\\Inertia" | "Inertia"));
        };
        self.global_name(named)
            .is_some_and(|it| it == "Inertia\\ResponseFactory" || it.ends_with("inertia()"))
    }

    /// The code names the page, and the page shows what the code gives it.
    fn page(&mut self, name: &str, span: Span) {
        let page = self.out.global(&format!("{PAGE_MARK}{name}"));
        self.refer(EdgeType::Reference, page, span);
        if let Some(owner) = self.owner {
            let (path, line) = (self.out.declared(owner), self.line(span));
            self.out.link(
                page,
                Reference { owner: Some(owner), path, edge_type: EdgeType::Reference, line },
            );
        }
    }

    /// What the container gives for a key.
    pub(super) fn bound(&mut self, key: &str) -> PathId {
        self.out.global(&format!("{BINDING_MARK}{key}"))
    }

    pub(super) fn offer_binding(&mut self, key: &str, class: PathId) {
        let key = format!("{BINDING_MARK}{key}").to_ascii_lowercase();
        self.out.bind(ObjectId::EXPORTS, &key, class);
    }

    pub(super) fn offer_policy(&mut self, class: &str) {
        if let (Some(model), Some(own)) = (class.strip_suffix("Policy"), self.class.own) {
            self.offer_binding(&format!("{POLICY}{model}"), own);
        }
    }

    pub(super) fn laravel_method(
        &mut self,
        method: &Method,
        body: &'a [Statement<'a>],
    ) -> Option<()> {
        let Some(Statement::Return(statement)) = body.last() else { return None };
        match method.name.value {
            b"casts" => self.casts(statement.value?),
            b"getFacadeAccessor" => {
                let root = self.bound(string(statement.value?)?);
                self.set_value(self.owner, Some(root));
            }
            _ => {}
        }
        Some(())
    }

    /// An attribute that is cast to an enum holds one of its cases.
    pub(super) fn casts(&mut self, casts: &'a Expression<'a>) {
        for (key, cast) in entries(casts).filter(|(_, cast)| is_class_constant(cast)) {
            if let (Some(name), Some(class)) = (key.and_then(string), self.plain_class(cast))
                && let Some(magic) = self.magic_members()
            {
                let value = self.out.native(CAST, &[Some(class)]);
                self.out.bind(magic, &format_smolstr!("${name}"), value);
            }
        }
    }

    /// `'Money' => App\Support\Money::class` in `config/app.php`.
    pub(super) fn aliases(&mut self, array: &'a Expression<'a>) {
        for (key, class) in entries(array).filter(|(_, class)| is_class_constant(class)) {
            if let (Some(alias), Some(class)) = (key.and_then(string), self.plain_class(class))
                && alias.starts_with(char::is_uppercase)
            {
                self.offer_binding(&format!("\\{alias}"), class);
            }
        }
    }
}
