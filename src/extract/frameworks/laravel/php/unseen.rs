//! Calls into code that is not in the tree. Whatever such code may have changed is unknown.

use std::rc::Rc;

use mago_syntax::ast::{Call, Expression};
use rustc_hash::FxHashSet;

use super::{
    ANONYMOUS, Args, Closure, Interpreter, Kind, Link, Location, Object, Value,
    expressions::written_name, fold,
};

/// The namespaces of Laravel and the libraries that come with it, whose methods leave their
/// arguments alone. The prelude has the exceptions.
const FRAMEWORK: &str =
    r"illuminate\ laravel\ carbon\ symfony\ psr\ inertia\ livewire\ webmozart\assert\ assert\";

/// How the names start of PHP's functions and Laravel's helpers that leave their arguments alone.
const HARMLESS_FUNCTIONS: &str = "abort abs action array_ assay_ asset auth base64_ basename \
    bin2hex cache ceil chr class_ constant count crc32 ctype_ date dirname error_log event explode \
    file filter_var floor get_ gettype glob hash html http_build_query implode in_array info ini_ \
    intdiv intval is_ join json_ lcfirst logger ltrim max mb_ md5 method_exists min mkdir now \
    number_format ord parse_url pathinfo preg_ print_r property_exists range raw readlink redirect \
    report round route rtrim scandir serialize sha1 sprintf str substr time trans trim ucfirst \
    ucwords url var_ version_compare view vsprintf wordwrap";

/// Those of PHP and Laravel that take one argument by reference, with its position.
const BY_REFERENCE: [(&str, usize); 7] = [
    (
        "array_pop array_push array_shift array_splice array_unshift array_walk \
        array_walk_recursive array_set array_forget array_pull data_set data_fill data_forget",
        0,
    ),
    ("parse_str mb_parse_str", 1),
    ("preg_match preg_match_all is_callable", 2),
    ("str_replace str_ireplace preg_replace_callback_array", 3),
    ("preg_replace preg_replace_callback preg_filter", 4),
    ("array_multisort", 0),
    ("array_multisort", 1),
];

/// A name without a namespace is one of PHP's classes, or the alias of a facade.
pub fn is_framework(class: &str) -> bool {
    let class = fold(class);
    !class.contains(['\\', ANONYMOUS]) || FRAMEWORK.split(' ').any(|start| class.starts_with(start))
}

fn is_harmless(function: &str) -> bool {
    HARMLESS_FUNCTIONS.split(' ').any(|start| function.starts_with(start))
        && !function.contains('\\')
}

impl<'a> Interpreter<'a> {
    /// A call of which nothing is known: it may take any argument by reference, and change objects.
    pub(super) fn call_unknown(&mut self, args: &Args<'a>) -> Value<'a> {
        self.call_unseen(args);
        let mut seen = FxHashSet::default();
        args.values().for_each(|value| self.forget_inside(value, &mut seen));
        // What the prelude hands on, it hands on by value.
        if self.frame.context.file.id.is_some() {
            let values = args.values().map(forgotten).enumerate();
            self.changed_arguments = values.filter_map(|(at, value)| Some((at, value?))).collect();
        }
        Value::UNKNOWN
    }

    pub(super) fn call_unseen_class(&mut self, class: &str, args: &Args<'a>) -> Value<'a> {
        if self.is_harmless_class(class) { self.call_unseen(args) } else { self.call_unknown(args) }
    }

    pub(super) fn call_unseen_function(&mut self, name: &str, args: &Args<'a>) -> Value<'a> {
        let rows = BY_REFERENCE.iter().filter(|(names, _)| names.split(' ').any(|it| it == name));
        let changed: Vec<_> = rows.map(|&(_, position)| (position, Value::UNKNOWN)).collect();
        let is_by_position = args.named.is_empty() || changed.is_empty();
        if !is_by_position || (changed.is_empty() && !is_harmless(name)) {
            self.call_unknown(args);
            if name.ends_with("sort") || name == "shuffle" {
                self.changed_arguments = vec![(0, args.first().to_array().blurred().into())];
            }
        } else {
            self.call_unseen(args);
            self.changed_arguments = changed;
        }
        Value::UNKNOWN
    }

    /// A method that an object has from a package may change the object.
    pub(super) fn expose_to_vendor(&mut self, this: &Value<'a>) {
        let class = this.object().and_then(|object| object.class.as_ref());
        if class.is_some_and(|class| class.has_vendor_part) {
            self.forget_inside(this, &mut FxHashSet::default());
        }
    }

    /// Whether all that the tree lacks of a class is the framework's.
    fn is_harmless_class(&mut self, name: &str) -> bool {
        self.class(name).map_or_else(|| is_framework(name), |class| !class.has_vendor_part)
    }

    /// Whether a chain of calls starts at a facade, a model or a helper, and so stays with Laravel.
    pub(super) fn starts_in_framework(&mut self, mut chain: &'a Expression<'a>) -> bool {
        while let Expression::Call(Call::Method(call)) = chain {
            chain = call.object;
        }
        match chain {
            Expression::Call(Call::Function(call)) => {
                written_name(call.function).is_some_and(is_harmless)
            }
            Expression::Call(Call::StaticMethod(call)) => {
                written_name(call.class).is_some_and(|class| {
                    let class = self.frame.context.names.class(class);
                    self.is_harmless_class(&class)
                })
            }
            _ => false,
        }
    }

    /// Unseen code may run a callback any number of times.
    pub fn forget_shared(&mut self, closure: &Closure<'a>) {
        for location in closure.shared.iter().flat_map(|(_, link)| link.locations()) {
            self.forget(location);
        }
    }

    /// Unseen code ran among the variables of this call.
    pub(super) fn forget_variables(&mut self) {
        for (name, _) in self.variables() {
            if let Link::To(location) = self.storage_of(&name) {
                self.forget(&location);
            }
        }
        self.set_variable(&Value::UNKNOWN.text(), Value::UNKNOWN);
    }

    pub(super) fn forget(&mut self, location: &Location<'a>) {
        let value = location.read();
        self.charge_copying(&value);
        self.charge(1);
        if let Some(value) = forgotten(&value) {
            self.replace(location, Some(value));
        }
    }

    /// Forgets the properties of every object that can be reached from a value.
    pub fn forget_inside(&mut self, value: &Value<'a>, seen: &mut FxHashSet<u32>) {
        self.nested(|this| match value.plain() {
            Value::Array(array) => array.values().for_each(|item| this.forget_inside(item, seen)),
            Value::Closure(closure) => {
                for (name, captured) in &closure.captured {
                    if captured.object().is_some() && closure.code().contains(&format!("${name}->"))
                    {
                        this.forget_inside(captured, seen);
                    }
                }
            }
            Value::Object(object) if seen.insert(object.slots.serial) => {
                this.forget_properties(object, seen);
            }
            _ => {}
        });
    }

    fn forget_properties(&mut self, object: &Rc<Object<'a>>, seen: &mut FxHashSet<u32>) {
        let class = object.class.as_ref().filter(|_| !object.is_bare());
        if object.kind != Kind::Plain || class.is_some_and(|class| class.is_enum) {
            return;
        }
        if class.is_none() {
            self.write(&object.slots, &Value::UNKNOWN.text(), Value::UNKNOWN);
        }
        for (name, value) in object.slots.entries() {
            if class.is_none_or(|class| class.may_change(&name)) {
                self.forget_inside(&value, seen);
                self.forget(&Location::of(&object.slots, &name));
            }
        }
    }
}

/// What is left of a value that may have been changed; `None` if it stays as it is. Arrays keep
/// their elements as optional, so that the routes made from them are still listed.
fn forgotten<'a>(value: &Value<'a>) -> Option<Value<'a>> {
    match value.plain() {
        Value::Object(_) | Value::Closure(_) | Value::Unknown(ANONYMOUS) => None,
        Value::Array(array) => {
            let mut array = array.blurred();
            if !array.values().any(Value::stands_for_many) {
                array.push(Value::UNKNOWN.optional(None));
            }
            Some(array.into())
        }
        _ => Some(Value::UNKNOWN),
    }
}
