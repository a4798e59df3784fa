//! How each HTTP library takes a request: which arguments are the URL, the method and the body.

use std::rc::Rc;

use super::{
    frontend::Engine,
    libraries::{Client, Library, VERBS, client, is_selection},
    requests::{self, Sender, Written},
};
use crate::extract::{
    interpret::{Call, External, Place, Root, Value},
    lang::script::Node,
};

/// Notes the request that a call makes, if it makes one.
pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let config = engine.domain.config;
    let direct = client(config, callee).map(|client| (client, None));
    let found = direct.or_else(|| Some((client(config, callee.owner()?)?, callee.name())));
    let Some((mut sender, member)) = found else { return other_request(engine, callee, call) };
    // With no argument, an instance requests its base.
    let has_base =
        matches!(sender.library, Library::Axios | Library::Mande) && !sender.options.is_empty();
    let blank = ["".into()];
    let call = match call.arguments {
        [] if has_base && member.is_some_and(|it| VERBS.contains(&it)) => {
            &Call { arguments: &blank, ..*call }
        }
        [] => return None,
        _ => call,
    };
    let mut written = read(engine, sender.library, member, call)?;
    // `useFetch` with no import may be that of Nuxt or of VueUse.
    let is_chainable = sender.library == Library::VueUse || callee.root_name() == "useFetch";
    if is_chainable && written.method.is_none() {
        let sites: Vec<Place> = engine.sites_from(call.site).collect();
        written.method = sites.into_iter().find_map(|site| chained_verb(engine, site));
    }
    if sender.library == Library::JQuery {
        sender.options.clone_from(&engine.domain.provided.ajax_defaults);
    }
    if sender.library == Library::Form {
        written.bodies.extend(fields(engine, &sender));
    }
    // Nuxt's `useFetch` can be given the client to use.
    let custom = written.options.own("$fetch").and_then(|it| client(config, it.as_external()?));
    requests::note(engine, call, Sender::Client(&custom.unwrap_or(sender)), &written);
    engine.run_callbacks(call);
    Some(Value::Unknown)
}

/// `member` is `None` where the client itself is called.
fn read(
    engine: &mut Engine,
    library: Library,
    member: Option<&str>,
    call: &Call,
) -> Option<Written> {
    use Library::*;
    let [first, second, third] = [0, 1, 2].map(|index| call.argument(index));
    let verb = member.and_then(verb_of);
    let has_body = verb
        .as_ref()
        .is_some_and(|it| !matches!(it.as_str(), Some("get" | "delete" | "head" | "options")));
    let verb_first = || Written::new(second.clone(), Some(first.clone()));
    let url_first = |verb| Written::new(first.clone(), verb);
    let has_two = call.arguments.len() > 1;
    Some(match (library, member) {
        (
            Axios | VueResource | AngularJs | Fetch | Ofetch | VueUse | Ky | Umi | EventSource,
            None,
        )
        | (Axios, Some("request" | "$request"))
        | (Ofetch, Some("raw"))
        | (JQuery, Some("ajax"))
        | (Inertia, Some("visit")) => configured(engine, first, second),
        (Xhr, Some("open")) | (Superagent, None) | (Angular | OpenApi, Some("request"))
            if has_two =>
        {
            verb_first()
        }
        (Superagent, None) => url_first(None),
        (Form, Some("submit")) if has_two && first.as_object().is_none() => verb_first(),
        (Form, Some("submit")) if first.own("url").is_some() => configured(engine, first, second),
        (JQuery, Some(name @ ("get" | "post" | "getJSON" | "getScript" | ""))) => {
            let method = if name.starts_with("get") { Some("get".into()) } else { verb };
            // The second argument is the data to send.
            Written { method, ..configured(engine, first, &Value::Undefined) }.with_body(second)
        }
        _ if verb.is_none() => return None,
        (Axios | VueResource | AngularJs | Angular, _) if has_body => {
            url_first(verb).with_options(third).with_body(second)
        }
        (Axios | VueResource | AngularJs | Angular | Ky | Umi | OpenApi | RequestJs, _) => {
            url_first(verb).with_options(second)
        }
        // The URL can be left out. A lone argument that is not known is then the data.
        (Mande, _) if first.as_object().is_some() || (has_body && !has_two && !first.is_text()) => {
            Written::new("".into(), verb).with_body(first)
        }
        (Mande, _) => url_first(verb).with_body(second),
        // Wayfinder's functions give an object.
        (Inertia | Form, _) if first.own("url").is_some() => {
            Written::new(engine.member(first, "url"), verb).with_body(second)
        }
        (Inertia | Form | Superagent, _) => url_first(verb).with_body(second),
        (Fetch | Ofetch | VueUse | RtkQuery | JQuery | Xhr | EventSource, _) => return None,
    })
}

/// The verb that a member sends, as `$get`, `postForm` and `DELETE` do. A member whose name is not
/// known sends one that is not known.
fn verb_of(member: &str) -> Option<Value> {
    match member.trim_start_matches('$').trim_end_matches("Form") {
        _ if member.is_empty() => Some(Value::Unknown),
        "del" | "destroy" => Some("delete".into()),
        name => VERBS.iter().find(|verb| verb.eq_ignore_ascii_case(name)).map(|&verb| verb.into()),
    }
}

/// `(url, options)`, or the options alone with a `url` among them. The URL may be a ref or a getter.
fn configured(engine: &mut Engine, first: &Value, second: &Value) -> Written {
    let is_options = |it: &Value| it.as_object().is_some() && it.own("pathname").is_none();
    let url = if first.is_function() { engine.call(first, &[]) } else { engine.unref(first) };
    if !url.is_same(first) || !first.alternatives().any(|it| is_options(it) && !it.is_function()) {
        return Written::new(url, None).with_options(second);
    }
    // What `fetch(request, options)` is given goes over what the request was made with.
    let options = if second.is_nullish() {
        first.clone()
    } else {
        let merged = engine.new_object(None, None);
        [first, second].into_iter().for_each(|it| engine.copy_members(&merged, it));
        Value::Object(merged)
    };
    Written::new(engine.member(first, "url"), None).with_options(&options)
}

/// What a form was made with or transformed to, and the form itself, which takes assignments.
fn fields(engine: &mut Engine, form: &Client) -> Vec<Value> {
    let given = form.options.iter().map(|fields| {
        if fields.is_function() { engine.call(fields, &[Value::Unknown]) } else { fields.clone() }
    });
    given.chain(form.lineage.iter().cloned().map(Value::External)).collect()
}

/// The verb in VueUse's `useFetch(url).json().post()`.
fn chained_verb(engine: &mut Engine, site: Place) -> Option<Value> {
    let script = engine.scripts.get(site.file)?;
    let mut call = site.node;
    loop {
        let member = engine.parent(site.file, call)?;
        if let Node::Declare { target, .. } = script[member] {
            // `const request = useFetch(url)`, and later `request.post()`.
            let later = script[script.function_of(member)].nodes().filter_map(|it| script.call(it));
            let on_it =
                later.filter(|it| it.receiver.is_some_and(|it| script[it] == script[target]));
            let verbs: Vec<Value> =
                on_it.filter(|it| VERBS.contains(&it.name)).map(|it| it.name.into()).collect();
            return (!verbs.is_empty()).then(|| Value::any_of(verbs));
        }
        match script.identifier(member)? {
            verb if VERBS.contains(&verb) => return Some(verb.into()),
            "json" | "text" | "blob" => call = engine.parent(site.file, member)?,
            _ => return None,
        }
    }
}

/// Requests that are not made through a client object.
fn other_request(engine: &mut Engine, callee: &Rc<External>, call: &Call) -> Option<Value> {
    let (first, root) = (call.argument(0), callee.root_name());
    let (url, method) = match callee.name()? {
        "sendBeacon" if root == "navigator" => (first.clone(), "post".into()),
        "load" if first.is_text() && is_selection(callee.owner()?) => {
            let sends = call.argument(1).as_object().is_some_and(|it| !it.is_function());
            (first.clone(), if sends { "post" } else { "get" }.into())
        }
        "useForm" if root.starts_with("laravel-precognition") && call.arguments.len() > 1 => {
            (call.argument(1).clone(), first.clone())
        }
        "use"
            if callee.chain().any(|it| it.name() == Some("interceptors"))
                && first.is_function() =>
        {
            let interceptors = Value::External(callee.owner()?.clone());
            engine.assign(&interceptors, "handlers", first.clone(), call.site?);
            return Some(Value::Unknown);
        }
        verb if root == "wretch" && VERBS.contains(&verb) => {
            (wretch_url(engine, callee, call, verb), verb.into())
        }
        _ => return jquery_plugin(engine, callee, call),
    };
    let client = Client::detached(Library::Xhr, &[]);
    requests::note(engine, call, Sender::Client(&client), &Written::new(url, Some(method)));
    Some(Value::Unknown)
}

/// The URL of `wretch(base).url(path).get()`, which is spread over the chain.
fn wretch_url(engine: &mut Engine, callee: &External, call: &Call, verb: &str) -> Value {
    let last = call.argument(usize::from(matches!(verb, "post" | "put" | "patch")));
    let parts = callee
        .chain()
        .filter_map(|link| link.result_of("url").or(link.result_of("wretch"))?.first());
    let given = std::iter::once(last).chain(parts).filter(|it| !it.is_nullish());
    engine.joined(given.cloned().collect::<Vec<_>>().into_iter().rev())
}

/// The app's own `$.fn.name`, called on a selection.
fn jquery_plugin(engine: &mut Engine, callee: &External, call: &Call) -> Option<Value> {
    let name = callee.name().filter(|_| callee.owner().is_some_and(|it| is_selection(it)))?;
    let roots =
        [Root::Global("jQuery".into()), Root::Global("$".into()), Root::Package("jquery".into())];
    let plugin = roots.into_iter().find_map(|root| {
        engine.external(root).as_external()?.assigned("fn")?.as_external()?.assigned(name)
    })?;
    Some(engine.invoke(&Call { callee: &plugin, ..*call }))
}
