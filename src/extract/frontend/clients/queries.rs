//! Libraries that are handed a function which requests, and call it themselves.

use super::{
    frontend::Engine,
    libraries::{Client, Library},
    requests::{self, Sender, Written},
};
use crate::extract::interpret::{Call, External, Value};

/// The keys under which the app-wide functions are provided. No code can spell them.
const SWR_FETCHER: &str = "\0fetcher";
const QUERY_FUNCTION: &str = "\0queryFn";

pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let (package, name, first) = (callee.package()?, callee.name()?, call.argument(0));
    let is_tanstack = package.ends_with("-query") && !package.contains("api");
    match name {
        "swr" | "swrv" | "immutable" | "infinite" | "mutation" if package.starts_with("swr") => {
            swr(engine, call)
        }
        "QueryClient" if is_tanstack => {
            let function = first.own("defaultOptions")?.own("queries")?.own("queryFn")?;
            engine.domain.provided.provide(&QUERY_FUNCTION.into(), &function);
            None
        }
        _ if is_tanstack && (name.ends_with("Query") || name == "queryOptions") => {
            query(engine, call)
        }
        "createApi" | "injectEndpoints" if package.starts_with("@reduxjs/") => {
            // The builder is told apart by the API that it is a member of.
            let api = call.symbolic();
            let (endpoints, builder) =
                (engine.member(first, "endpoints"), engine.member(&api, "builder"));
            engine.perform(&Call::new(&endpoints, None, &[builder]));
            Some(api)
        }
        "query" | "mutation" if package.starts_with("@reduxjs/") => endpoint(engine, callee, first),
        "call" | "fork" | "spawn" if package.contains("redux-saga") => {
            // `[object, method]` gives the function its `this`.
            let (this, function) = match &engine.items(first)[..] {
                [this, name @ Value::String(_)] => (Some(this.clone()), engine.index(this, name)),
                [this, function] => (Some(this.clone()), function.clone()),
                _ => (None, first.clone()),
            };
            let inner = Call::new(&function, this.as_ref(), call.arguments.get(1..)?);
            Some(engine.invoke(&Call { site: call.site, ..inner }))
        }
        _ => None,
    }
}

/// `<SWRConfig value={{ fetcher }}>`.
pub(super) fn element(engine: &mut Engine, element: &Call) {
    if element.callee.external_name() == Some("SWRConfig")
        && let Some(fetcher) = element.argument(0).own("value").and_then(|it| it.own("fetcher"))
    {
        engine.domain.provided.provide(&SWR_FETCHER.into(), &fetcher);
    }
}

/// `useSWR(key, fetcher)`. A key that is null makes no request.
fn swr(engine: &mut Engine, call: &Call) -> Option<Value> {
    let (key, given) = (call.argument(0), call.argument(1));
    let fetcher = Some(given.clone()).filter(|it| it.is_function() || it.as_external().is_some());
    let fetcher = fetcher.or_else(|| engine.domain.provided.inject(&SWR_FETCHER.into()))?;
    let key = if key.is_function() {
        engine.call(key, &[Value::Unknown, Value::Unknown])
    } else {
        key.clone()
    };
    let is_mutation = call.callee.as_external()?.name() == Some("mutation");
    engine.each(&key, |engine, key| {
        if key.is_nullish() {
            return Value::Unknown;
        }
        let arguments = [key.clone(), if is_mutation { Value::Unknown } else { Value::Undefined }];
        engine.invoke(&Call::new(&fetcher, None, &arguments).at(call.site))
    });
    Some(Value::Unknown)
}

/// TanStack's `useQuery({ queryKey, queryFn })`, whose function may take its URL from the key.
fn query(engine: &mut Engine, call: &Call) -> Option<Value> {
    let first = call.argument(0);
    let key = first.own("queryKey").unwrap_or_else(|| first.clone());
    if !key.is_array() && !key.is_text() {
        return None;
    }
    let given = first.own("queryFn").or(Some(call.argument(1).clone()).filter(Value::is_function));
    let function = given.or_else(|| engine.domain.provided.inject(&QUERY_FUNCTION.into()))?;
    let (file, code) = function.function()?;
    let script = engine.scripts.get(file)?;
    if script[script[code].parameters].is_empty() {
        return None;
    }
    let context = engine.new_object(None, Some(Value::Unknown));
    context.define("queryKey", if key.is_text() { engine.array(vec![key]) } else { key });
    engine.invoke(&Call::new(&function, None, &[Value::Object(context)]).at(call.site));
    Some(Value::Unknown)
}

/// An endpoint of RTK Query, whose `query` function names the URL and so is the site.
fn endpoint(engine: &mut Engine, builder: &External, definition: &Value) -> Option<Value> {
    let api = builder.chain().find_map(|link| link.result_of("createApi")?.first())?;
    let base = engine.member(api, "baseQuery");
    let options = base.as_external().and_then(|it| it.result_of("fetchBaseQuery"));
    let client = Client::detached(Library::RtkQuery, options.unwrap_or_default());
    let query = engine.member(definition, "query");
    let call = Call::new(&query, None, &[]).at(Some(query.place()?));
    engine.apart(|engine| {
        let returned = engine.perform(&Call::new(&query, None, &[Value::Unknown]));
        let written = match returned.as_object() {
            Some(_) => Written::new(engine.member(&returned, "url"), None).with_options(&returned),
            None => Written::new(returned, None),
        };
        requests::note(engine, &call, Sender::Client(&client), &written);
    });
    Some(Value::Unknown)
}
