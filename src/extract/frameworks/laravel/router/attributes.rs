//! The attributes of groups and routes, and how an inner group's merge with an outer one's.

use smol_str::{SmolStr, format_smolstr};

use crate::extract::frameworks::laravel::{
    php::{Args, Array, Interpreter, Key, Value},
    uri::without_binding_fields,
};

/// How much of a route's text one step pays for.
pub(super) const BYTES_PER_STEP: usize = 32;

/// Texts may hold unknown parts.
#[derive(Clone, Default, PartialEq)]
pub struct Attributes {
    pub prefix: SmolStr,
    pub name: Option<SmolStr>,
    pub namespace: Option<SmolStr>,
    pub domain: Option<SmolStr>,
    pub controller: Option<SmolStr>,
    pub middleware: Vec<SmolStr>,
    pub without_middleware: Vec<SmolStr>,
    /// A later one replaces an earlier one.
    pub constraints: Vec<(SmolStr, SmolStr)>,
}

impl Attributes {
    pub fn with_prefix(prefix: impl Into<SmolStr>) -> Self {
        Self { prefix: prefix.into(), ..Self::default() }
    }

    /// The prefix as Laravel lists it.
    pub fn uri(&self) -> SmolStr {
        without_binding_fields(&self.prefix).into()
    }

    pub fn host(&self) -> Option<SmolStr> {
        let domain =
            without_binding_fields(self.domain.as_ref().filter(|domain| !domain.is_empty())?);
        Some(domain.replace("http://", "").replace("https://", "").into())
    }

    /// In the array form, without the keys that are not set.
    pub fn to_array<'a>(&self) -> Array<'a> {
        let texts = [
            ("prefix", Some(&self.prefix).filter(|prefix| !prefix.is_empty())),
            ("as", self.name.as_ref()),
            ("namespace", self.namespace.as_ref()),
            ("domain", self.domain.as_ref()),
            ("controller", self.controller.as_ref()),
        ];
        let texts = texts.into_iter().filter_map(|(key, text)| Some((key, text?.clone().into())));
        let middleware = Value::list(self.middleware.iter().cloned().map(Value::from));
        texts.chain([("middleware", middleware)]).map(|(key, value)| (key.into(), value)).collect()
    }

    /// What keeping a copy costs.
    pub(super) fn steps(&self) -> usize {
        let pairs = self.constraints.iter().map(|(name, pattern)| name.len() + pattern.len());
        let middleware = self.middleware.iter().chain(&self.without_middleware);
        let listed =
            middleware.map(SmolStr::len).chain(pairs).map(|bytes| bytes.max(BYTES_PER_STEP));
        let single = [&self.name, &self.namespace, &self.domain, &self.controller];
        let bytes: usize = single.into_iter().flatten().map(SmolStr::len).chain(listed).sum();
        (self.prefix.len() + bytes) / BYTES_PER_STEP
    }

    pub fn merged(&self, inner: Self) -> Self {
        let namespace = match (&self.namespace, inner.namespace) {
            (Some(outer), Some(inner)) if !inner.starts_with('\\') => {
                Some(format_smolstr!("{}\\{}", outer.trim_matches('\\'), inner.trim_matches('\\')))
            }
            (outer, inner) => inner.map(|inner| inner.trim_matches('\\').into()).or(outer.clone()),
        };
        Self {
            prefix: join(&self.prefix, &inner.prefix),
            name: match (&self.name, inner.name) {
                (Some(outer), Some(inner)) => Some(format_smolstr!("{outer}{inner}")),
                (outer, inner) => inner.or(outer.clone()),
            },
            namespace,
            domain: inner.domain.or(self.domain.clone()),
            controller: inner.controller.or(self.controller.clone()),
            middleware: [self.middleware.clone(), inner.middleware].concat(),
            without_middleware: [self.without_middleware.clone(), inner.without_middleware]
                .concat(),
            constraints: [self.constraints.clone(), inner.constraints].concat(),
        }
    }
}

/// Two parts of a URI, with no slash at either end.
pub fn join(first: &str, second: &str) -> SmolStr {
    format!("{}/{}", first.trim_matches('/'), second.trim_matches('/')).trim_matches('/').into()
}

pub(super) fn as_elements<'a>(
    pairs: Vec<(SmolStr, SmolStr)>,
) -> impl Iterator<Item = (Key, Value<'a>)> {
    pairs.into_iter().map(|(name, pattern)| (Key::Str(name), pattern.into()))
}

impl<'a> Interpreter<'a> {
    /// Reads the array form, whose keys a registrar's slots share.
    pub(super) fn attributes(&mut self, array: &Value<'a>) -> Attributes {
        if matches!(array, Value::Unknown(_)) {
            return Attributes::with_prefix(Value::UNKNOWN.text());
        }
        let given = |key: &str| {
            array
                .array()
                .and_then(|array| array.get(&key.into()))
                .map(Value::as_element)
                .unwrap_or_default()
        };
        Attributes {
            prefix: self.text(&array.get("prefix")),
            name: self.optional_text(&given("as")),
            namespace: self.optional_text(&given("namespace")),
            domain: self.optional_text(&given("domain")),
            controller: self.optional_text(&given("controller")),
            middleware: self.texts(&Value::list([given("middleware"), given("can")])),
            without_middleware: self.texts(&given("excluded_middleware")),
            constraints: self.pairs(&given("where")),
        }
    }

    pub(super) fn text(&mut self, value: &Value<'a>) -> SmolStr {
        self.stringify(value).text()
    }

    pub(super) fn optional_text(&mut self, value: &Value<'a>) -> Option<SmolStr> {
        (!matches!(value.plain(), Value::Null)).then(|| self.text(value))
    }

    /// One text or a list of them, at any depth.
    pub(super) fn texts(&mut self, value: &Value<'a>) -> Vec<SmolStr> {
        match value.plain() {
            Value::Array(array) => {
                self.charge(array.len());
                array.usual_values().flat_map(|item| self.texts(item)).collect()
            }
            Value::Closure(_) => vec!["Closure".into()],
            _ => Some(self.text(value)).into_iter().filter(|text| !text.is_empty()).collect(),
        }
    }

    pub(super) fn pairs(&mut self, value: &Value<'a>) -> Vec<(SmolStr, SmolStr)> {
        let array = value.to_array();
        self.charge(array.len());
        array.iter().map(|(key, value)| (key.value().text(), self.text(value))).collect()
    }

    /// What `where`, `whereNumber` or the like asks; `None` for another method.
    pub(super) fn constraints(
        &mut self,
        method: &str,
        args: &Args<'a>,
    ) -> Option<Vec<(SmolStr, SmolStr)>> {
        const HEX: &str = "[\\da-fA-F]";
        let parameters = args.first();
        let pattern: SmolStr = match method.strip_prefix("where")? {
            "" if parameters.array().is_some() => return Some(self.pairs(&parameters)),
            "" => self.text(&args.get(1, "expression")),
            "number" => "[0-9]+".into(),
            "alpha" => "[a-zA-Z]+".into(),
            "alphanumeric" => "[a-zA-Z0-9]+".into(),
            "ulid" => "[0-7][0-9a-hjkmnp-tv-zA-HJKMNP-TV-Z]{25}".into(),
            "uuid" => format_smolstr!("{HEX}{{8}}-{HEX}{{4}}-{HEX}{{4}}-{HEX}{{4}}-{HEX}{{12}}"),
            "in" => self.texts(&args.get(1, "values")).join("|").into(),
            _ => return None,
        };
        Some(
            self.texts(&parameters)
                .into_iter()
                .map(|parameter| (parameter, pattern.clone()))
                .collect(),
        )
    }
}
