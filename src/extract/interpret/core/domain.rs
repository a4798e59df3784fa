//! What an extractor adds to a language.

use super::{Call, Context, Dialect, Evaluator, Object, Place, Scripts, Value};
use crate::extract::{
    lang::script::{FunctionId, NodeId},
    workspace::FileId,
};

/// What an extractor adds to the language. Returning `None` leaves the matter to the evaluator.
pub trait Domain: Sized {
    type Dialect: Dialect<Self>;
    type Conventions: Conventions<Self>;

    /// Whether all code matters. If so, the function at the root of a run also runs the branches
    /// that it would skip, and the functions it calls run the callbacks they hand to unknown code.
    const EXHAUSTIVE: bool = false;

    /// Whether all the code that matters is run, in its order. If so, nothing is taken to have
    /// been written by code that did not run.
    const RUNS_IN_ORDER: bool = false;

    /// The steps of one run (a module's top level, or one function) after which calls are not followed.
    const STEPS: u32 = 200_000;

    /// Sees every call but those to built-in methods of strings, arrays and functions.
    fn call(_evaluator: &mut Evaluator<Self>, _call: &Call) -> Option<Value> {
        None
    }

    /// Sees every JSX element, as a call of its tag with its props.
    fn element(_evaluator: &mut Evaluator<Self>, _element: &Call) {}

    /// A name that `file` neither declares nor auto-imports.
    fn global(_evaluator: &mut Evaluator<Self>, _file: FileId, _name: &str) -> Option<Value> {
        None
    }

    /// Whether a file's top level is run. If not, its variables are worked out as they are read.
    fn runs_top_level(_scripts: Scripts, _file: FileId) -> bool {
        true
    }

    /// Called just before a file's top level runs.
    fn loading(_evaluator: &mut Evaluator<Self>, _file: FileId) {}

    /// Whether what a plain script declares at its top level is seen by other files, as on a page.
    fn shares_globals(&self, _file: FileId) -> bool {
        false
    }

    /// An import of a path that leads to no file.
    fn missing_module(_evaluator: &mut Evaluator<Self>, _specifier: &str) -> Option<Value> {
        None
    }

    /// A member that an object lacks, a method that text lacks, or any member of an external or
    /// unknown value.
    fn member(_evaluator: &mut Evaluator<Self>, _object: &Value, _name: &str) -> Option<Value> {
        None
    }

    /// Sees each assignment to a member of an external or unknown value.
    fn assign(
        _evaluator: &mut Evaluator<Self>,
        _object: &Value,
        _name: &str,
        _value: &Value,
        _target: Place,
    ) -> Option<()> {
        None
    }

    /// `this` in a function that runs out of context.
    fn this(_evaluator: &mut Evaluator<Self>, _file: FileId, _of: FunctionId) -> Option<Value> {
        None
    }

    /// An argument of a function or class that runs out of context.
    fn argument(_evaluator: &mut Evaluator<Self>, _of: Place, _index: usize) -> Option<Value> {
        None
    }
}

/// How a kind of app is written, which several domains may share. `()` takes nothing for granted.
pub trait Conventions<D: Domain> {
    /// Whether a value is text of the kind that is looked for. A function is given the alternatives
    /// of such text one at a time, and a table of it is read even if it may have more rows.
    fn is_sought(_value: &Value) -> bool {
        false
    }

    /// A vaguer form of a text, which stands for it once a value has many alternatives.
    fn blur(_text: &Value) -> Option<Value> {
        None
    }

    /// Whether a number that follows this text is written out. If not, it stays a hole.
    fn spells_number(_before: &str) -> bool {
        true
    }

    /// Whether the holes that follow this text are taken to hold nothing that a test looks for.
    fn has_plain_holes(_before: &str) -> bool {
        false
    }

    /// What `object.name` gives when the member holds `value`.
    fn read(_name: &str, value: Value) -> Value {
        value
    }

    /// What a member that was set to `value` before the current run may hold by now, through
    /// writes that are not in the code.
    fn overwritten(
        _evaluator: &mut Evaluator<D>,
        _object: &Object,
        _name: &str,
        value: Value,
    ) -> Value {
        value
    }

    /// The value of an identifier in a template.
    fn template_name<'p>(
        evaluator: &mut Evaluator<'p, D>,
        context: &Context<'p>,
        node: NodeId,
    ) -> Value {
        evaluator.identifier(context, node)
    }

    /// Whether a file as a whole is its own default export, as a single-file component is.
    fn exports_itself(_scripts: Scripts, _file: FileId) -> bool {
        false
    }
}

impl<D: Domain> Conventions<D> for () {}
