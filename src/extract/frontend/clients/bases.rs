//! Completes each request with the defaults and interceptors of its client, which any code may have set.

use itertools::Itertools;

use super::{
    frontend::{Engine, Frontend},
    guesses::Guess,
    interceptors::intercept,
    libraries::{Client, Library},
    requests::{Note, Request},
    sources,
    target::Target,
    url::{HOLE, ORIGIN, Url},
};
use crate::extract::{
    interpret::{Place, Root, Value},
    lang::script::CallSite,
    workspace::FileId,
};

/// Notes which file gives the global axios a base, as each entry point may give its own.
pub(super) fn assign(engine: &mut Engine, object: &Value, name: &str, base: &Value, target: Place) {
    let owner = object.as_external().and_then(|it| it.owner());
    if name == "baseURL" && owner.is_some_and(|it| it.from.is_none()) {
        let file = engine.outermost(target).file;
        let bases: Vec<_> = base.alternatives().map(|it| (Url::of(engine, it), file)).collect();
        engine.domain.base_setters.extend(bases);
    }
}

/// The requests, sorted by their calls.
pub(super) fn complete(engine: &mut Engine) -> Vec<Request> {
    let notes = std::mem::take(&mut engine.domain.notes).all;
    let apps = engine.domain.apps.clone();
    let makers = notes.keys().map(|it| (&it.calls, it.made_at)).unique().into_group_map();
    let (mut requests, mut angular) = (Vec::new(), None);
    for (note, client) in &notes {
        // Each entry point may install its own client under one name.
        let makers = &makers[&note.calls];
        let is_foreign = |made_at: &Option<Place>| {
            made_at.is_some_and(|it| !apps.may_share_bundle(it.file, note.file()))
        };
        if makers.len() > 1 && is_foreign(&note.made_at) && !makers.iter().all(is_foreign) {
            continue;
        }
        let bases = match &note.base {
            Some(base) if note.has_own_base => vec![base.clone()],
            Some(base) => later_bases(engine, client.as_ref())
                .into_iter()
                .chain([base.clone()])
                .unique()
                .collect(),
            None if client.as_ref().is_some_and(|it| it.library == Library::Angular) => {
                angular.get_or_insert_with(|| angular_bases(engine)).clone()
            }
            None => default_bases(engine, note, client.as_ref()),
        };
        let has_rival_base = bases.len() > 1 || (makers.len() > 1 && makers.contains(&None));
        for base in bases {
            // An interceptor hands back text, which no longer says what its unknown start is.
            let variable = base.1.clone().or(note.url.1.clone());
            let intercepted = intercept(engine, client.as_ref(), note, base);
            // A test that could not be decided leaves several.
            let has_rival_base = has_rival_base || intercepted.len() > 1;
            for (url, base) in intercepted {
                // ofetch does not add a base that the URL starts with.
                let is_joined = client.as_ref().is_some_and(|it| it.library == Library::Ofetch)
                    && url
                        .0
                        .strip_prefix(base.0.trim_end_matches('/'))
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']));
                let mut whole = if is_joined { url.clone() } else { url.under(&base) };
                if whole.0.starts_with([HOLE, ORIGIN]) {
                    whole.1 = whole.1.or(variable.clone());
                }
                let is_put_under = url.0.starts_with(HOLE) && whole.0 != url.0;
                let request = Request {
                    calls: note.calls.clone(),
                    method: note.method.clone(),
                    target: target(engine, note, &whole),
                    via: note.via,
                    has_rival_base,
                    guess: note
                        .is_guessed
                        .then_some(Guess::Value)
                        .or(is_put_under.then_some(Guess::Relative)),
                };
                requests.push(request);
            }
        }
    }
    requests.sort_by(|a, b| {
        a.calls.iter().map(|it| it.0).cmp(b.calls.iter().map(|it| it.0)).then_with(|| a.cmp(b))
    });
    requests.dedup();
    requests
}

impl Note {
    /// The file of the outermost call.
    fn file(&self) -> FileId {
        self.calls[self.calls.len() - 1].0.file
    }
}

fn target(engine: &Engine, note: &Note, whole: &Url) -> Target {
    // A client whose base names the resource is given nothing, or only an id.
    let is_anchored = note.url.is_anchored()
        || (whole.is_anchored() && (note.url.0.is_empty() || is_served(engine, note, whole)));
    whole.target(is_anchored)
}

fn is_served(engine: &Engine, note: &Note, url: &Url) -> bool {
    let backends = engine.domain.routes.backends_of(engine.scripts.workspace.path(note.file()));
    let request = note.method.dispatched(&backends).zip(url.target(true).sent_path());
    request.is_some_and(|(method, path)| backends.route_for(method, &path).is_some())
}

/// The known bases that a client is given after it was made with one.
fn later_bases(engine: &mut Engine, client: Option<&Client>) -> Vec<Url> {
    let later = client.and_then(|it| it.lineage.first()?.assigned_at(&["defaults", "baseURL"]));
    later
        .iter()
        .flat_map(Value::alternatives)
        .map(|it| Url::of(engine, it))
        .filter(is_known)
        .collect()
}

fn is_known(base: &Url) -> bool {
    !base.0.chars().all(|it| it == HOLE || it == ORIGIN)
}

fn default_bases(engine: &mut Engine, note: &Note, client: Option<&Client>) -> Vec<Url> {
    let Some(client) = client else { return vec![Url::default()] };
    let clients = &engine.domain.config.clients;
    let found = client.lineage.iter().find_map(|link| {
        let configured = || Some(clients.iter().find(|it| it.is(link))?.base.as_deref()?.into());
        Some((link.assigned_at(&["defaults", "baseURL"]).or_else(configured)?, link.from.is_none()))
    });
    let found = found.or_else(|| Some((resource_root(engine, note, client)?, false)));
    let Some((base, is_global)) = found else { return vec![Url::default()] };
    let mut bases: Vec<Url> = base.alternatives().map(|it| Url::of(engine, it)).unique().collect();
    // A setter that also ran out of context adds an unknown to what its callers gave.

    if bases.iter().any(is_known) {
        bases.retain(is_known);
    }
    if is_global { of_own_bundle(engine, note, bases) } else { bases }
}

/// What Angular's interceptors put before a URL, as in `request.clone({ url: api + request.url })`.
fn angular_bases(engine: &mut Engine) -> Vec<Url> {
    let mut bases = Vec::new();
    for (file, script) in engine.scripts.among(engine.domain.files) {
        let rewrites =
            |call: &CallSite| call.name == "clone" && script.has_key(call.argument(0), &["url"]);
        for call in script.calls().filter(rewrites) {
            let url = engine.evaluate(file, call.argument(0)).own("url").unwrap_or_default();
            let urls = url.alternatives().map(|it| Url::of(engine, it).0);
            let starts = urls.map(|it| it.strip_suffix(HOLE).map_or(ORIGIN.into(), str::to_owned));
            bases.extend(starts.filter(|it| !it.is_empty()).map(Url::new));
        }
    }
    if bases.is_empty() { vec![Url::default()] } else { bases.into_iter().unique().collect() }
}

/// vue-resource's `root`, which only a relative URL is put under.
fn resource_root(engine: &mut Engine, note: &Note, client: &Client) -> Option<Value> {
    let vue = engine.external(Root::Package("vue".into()));
    vue.as_external()?.assigned_at(&["http", "options", "root"]).filter(|_| {
        matches!(client.library, Library::Axios | Library::VueResource)
            && !note.url.0.starts_with('/')
    })
}

/// Those of the global bases that are set by the entry points that load the request's file.
fn of_own_bundle(engine: &Engine, note: &Note, bases: Vec<Url>) -> Vec<Url> {
    let serves = |base: &Url| is_served(engine, note, &note.url.under(base));
    if matches!(&bases[..], [only] if !only.has_path() || !serves(&Url::default())) {
        return bases;
    }
    let Frontend { apps, files, with_own_client, .. } = &engine.domain;
    let (mut own, foreign): (Vec<Url>, Vec<Url>) = bases.into_iter().partition(|base| {
        let mut setters = engine.domain.base_setters.iter().filter(|it| it.0 == *base).peekable();
        setters.peek().is_none() || setters.any(|it| apps.may_share_bundle(it.1, note.file()))
    });
    if own.is_empty()
        && with_own_client
            .get_or_init(|| sources::with_own_client(apps, files))
            .contains(&note.file())
    {
        own.push(Url::default());
    }
    // A page may load several bundles, and an import may have been missed.
    if own.is_empty() || (!own.iter().any(serves) && foreign.iter().any(serves)) {
        foreign
    } else {
        own
    }
}
