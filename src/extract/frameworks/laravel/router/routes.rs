//! Registers single routes, and changes them afterwards.

use smol_str::{SmolStr, StrExt, format_smolstr};

use super::attributes::{Attributes, BYTES_PER_STEP, join};
use crate::extract::{
    frameworks::laravel::php::{
        Args, Interpreter, Key, Kind, ScopeId, SourceLine, Truth, Value, is_unknown,
    },
    routes::ANY_METHOD,
};

/// The most routes that one app may register.
const MAX_ROUTES: usize = 200_000;

/// A route as it was registered. Its texts may hold unknown parts.
#[derive(Clone)]
pub struct Registered {
    pub methods: Vec<SmolStr>,
    /// The prefix is the whole URI.
    pub attributes: Attributes,
    /// The domain and URI that the router files it under, which later changes do not move.
    pub address: (SmolStr, SmolStr),
    pub handler: Option<SmolStr>,
    /// Where the closure that handles it is, and the range of its text.
    pub closure: Option<(SourceLine, std::ops::Range<u32>)>,
    pub is_fallback: bool,
    pub scope: ScopeId,
    pub place: SourceLine,
}

impl Registered {
    /// What it costs to keep, and to print once for each method.
    fn steps(&self) -> usize {
        let texts = self.methods.iter().chain(&self.handler).map(SmolStr::len).sum::<usize>();
        self.methods.len().max(1) * (1 + self.attributes.steps() + texts / BYTES_PER_STEP)
    }

    /// What one of a route's getters gives; `None` for another method.
    fn answer<'a>(&self, method: &str, argument: &Value<'a>) -> Option<Value<'a>> {
        let optional = |text: Option<SmolStr>| text.map_or(Value::Null, Value::from);
        Some(match method {
            "uri" => self.attributes.prefix.clone().into(),
            "methods" => Value::list(self.methods.iter().cloned().map(Value::from)),
            "getname" => optional(self.attributes.name.clone()),
            "getdomain" => optional(self.attributes.host()),
            "getactionname" => self.handler.clone()?.into(),
            "getaction" => {
                let mut action = self.attributes.to_array();
                // Here that holds the whole URI.
                action.remove(&"prefix".into());
                let uses = optional(self.handler.as_ref().map(|it| format_smolstr!("\\{it}")));
                action.append([("uses".into(), uses.clone()), ("controller".into(), uses)]);
                match argument.known_text() {
                    Some(key) => action.get(&key.as_str().into())?.clone(),
                    None => action.into(),
                }
            }
            _ => return None,
        })
    }
}

impl<'a> Interpreter<'a> {
    /// `preset` holds the attributes of the registrar that the verb was called on.
    pub(super) fn add_route(
        &mut self,
        verbs: &Value<'a>,
        uri: &Value<'a>,
        preset: &Value<'a>,
        action: &Value<'a>,
    ) -> Value<'a> {
        self.register_released_resources();
        let mut given = preset.to_array().as_ref().clone();
        let mut uses = action.clone();
        if let Some(array) = action.array().filter(|_| callable_pair(action).is_none()) {
            given.append(array.entries().filter(|(key, _)| matches!(key, Key::Str(_))));
            uses = array.get(&"uses".into()).or(array.get(&0.into())).cloned().unwrap_or_default();
        }
        let own = self.attributes(&given.into());
        let methods = self.texts(verbs);
        let (uri, handler) = (self.text(uri), self.handler(&uses));
        let pushed = self.push_route(&methods, &uri, own, handler);
        if let (Value::Closure(closure), Some(route)) =
            (uses.plain(), self.router.routes.last_mut())
            && pushed.object().is_some()
        {
            route.closure = Some((closure.place, closure.text.clone()));
        }
        pushed
    }

    pub(super) fn add_fallback(&mut self, preset: &Value<'a>, action: &Value<'a>) -> Value<'a> {
        let route = self.add_route(&"get".into(), &"{fallbackPlaceholder}".into(), preset, action);
        if let Some(route) = self.router.routes.last_mut().filter(|_| route.object().is_some()) {
            route.is_fallback = true;
            route.attributes.constraints.push(("fallbackPlaceholder".into(), ".*".into()));
        }
        route
    }

    pub(super) fn push_route(
        &mut self,
        methods: &[SmolStr],
        uri: &str,
        mut own: Attributes,
        handler: Option<SmolStr>,
    ) -> Value<'a> {
        if self.router.routes.len() >= MAX_ROUTES {
            self.note(format!("stopped at {MAX_ROUTES} routes"));
            return Value::UNKNOWN;
        }
        let mut methods: Vec<SmolStr> =
            methods.iter().map(|method| method.to_uppercase_smolstr()).collect();
        if methods.iter().any(|method| method.contains(is_unknown)) {
            self.note("the methods of this route are not known, so it is listed as ANY");
            methods = vec![ANY_METHOD.into()];
        }
        if methods.iter().any(|method| method == "GET") {
            methods.retain(|method| method != "HEAD");
        }
        // A prefix on the route itself goes before that of its group.
        let own_prefix = std::mem::replace(&mut own.prefix, uri.into());
        let mut attributes =
            self.router.group.as_ref().unwrap_or(&Attributes::default()).merged(own);
        attributes.prefix = join(&own_prefix, &attributes.prefix);
        attributes.constraints.splice(..0, self.router.patterns.iter().cloned());
        let (scope, place) = (self.scope, self.place);
        let address = (attributes.host().unwrap_or_default(), attributes.uri());
        let route = Registered {
            methods,
            attributes,
            address,
            handler,
            closure: None,
            is_fallback: false,
            scope,
            place,
        };
        if !self.afford(route.steps()) {
            return Value::UNKNOWN;
        }
        self.router.routes.push(route);
        Value::Object(self.new_object(None, Kind::Route(self.router.routes.len() - 1)))
    }

    /// `Class@method`, or nothing for a closure.
    pub(super) fn handler(&self, uses: &Value<'a>) -> Option<SmolStr> {
        let handler = match uses.plain() {
            Value::Null | Value::Closure(_) => return None,
            Value::Array(_) => callable_pair(uses).unwrap_or_else(|| Value::UNKNOWN.text()),
            _ => self.handler_in_group(uses.text()),
        };
        let invoke = if handler.contains('@') { "" } else { "@__invoke" };
        Some(format_smolstr!("{}{invoke}", handler.trim_start_matches('\\')))
    }

    fn handler_in_group(&self, mut uses: SmolStr) -> SmolStr {
        let Some(group) = &self.router.group else { return uses };
        if let Some(controller) = group.controller.as_ref().filter(|_| !uses.contains(['@', '\\']))
        {
            uses = format_smolstr!("{controller}@{uses}");
        }
        match &group.namespace {
            Some(namespace) if !uses.starts_with('\\') && !uses.starts_with(namespace.as_str()) => {
                format_smolstr!("{namespace}\\{uses}")
            }
            _ => uses,
        }
    }

    /// `None` for a method that is not modelled; `Some(None)` for one that returns the route.
    pub(super) fn change_route(
        &mut self,
        index: usize,
        method: &str,
        args: &Args<'a>,
    ) -> Option<Option<Value<'a>>> {
        let first = args.first();
        if let Some(answer) = self.router.routes[index].answer(method, &first) {
            return Some(Some(answer));
        }
        let mut route = self.router.routes[index].clone();
        let attributes = &mut route.attributes;
        match method {
            "name" => {
                let start = attributes.name.take().unwrap_or_default();
                attributes.name = Some(format_smolstr!("{start}{}", self.text(&first)));
            }
            "middleware" => attributes.middleware.extend(self.texts(&args.flattened())),
            "withoutmiddleware" => attributes.without_middleware.extend(self.texts(&first)),
            "can" => attributes.middleware.push(self.ability(args)),
            "prefix" => attributes.prefix = join(&self.text(&first), &attributes.prefix),
            "seturi" => attributes.prefix = self.text(&first),
            "domain" => attributes.domain = self.optional_text(&first).or(attributes.domain.take()),
            "uses" => route.handler = self.handler(&first),
            "fallback" => route.is_fallback = true,
            "setaction" if first.array().is_some_and(|action| !action.is_open()) => {
                attributes.name = self.optional_text(&first.get("as"));
            }
            _ => attributes.constraints.extend(self.constraints(method, args)?),
        }
        if self.afford(route.steps()) {
            self.router.routes[index] = route;
        }
        Some(None)
    }

    /// A name that is not registered here may be a package's.
    pub(super) fn has_route(&mut self, name: &str) -> Truth {
        self.charge(self.router.routes.len() / 16);
        match self.router.routes.iter().find(|route| route.attributes.name.as_deref() == Some(name))
        {
            Some(route) if route.scope == ScopeId::ALWAYS => Truth::Known(true),
            found => Truth::Likely(found.is_some()),
        }
    }
}

/// `[Controller::class, 'method']`, which no group's namespace applies to.
fn callable_pair(action: &Value) -> Option<SmolStr> {
    let array = action.array()?;
    let (class, method) = (array.get(&0.into())?, action.get(1));
    let class = match class.plain() {
        Value::Object(object) => object.class.as_ref()?.name.clone(),
        Value::Closure(_) | Value::Array(_) => return None,
        class => class.text(),
    };
    match method {
        Value::Null if array.len() > 1 => None,
        Value::Null => Some(class),
        method => Some(format_smolstr!("{class}@{}", method.text())),
    }
}
