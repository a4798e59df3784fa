//! Evaluates expressions.

use std::rc::Rc;

use super::{
    Choice, Context, Conventions, Dialect, Domain, Evaluator, Object, Value,
    object::{Closure, Kind},
    value::{Guard, MAX_CHOICES},
};
use crate::extract::lang::script::{
    FunctionId, List, Node, NodeId, Origin, PropertyKind, Unaligned,
};

impl<'p, D: Domain> Evaluator<'p, D> {
    pub(super) fn eval(&mut self, context: &Context<'p>, node: NodeId) -> Value {
        match context.script[node] {
            Node::Undefined => Value::Undefined,
            Node::Null => Value::Null,
            Node::Bool(value) => Value::Bool(value),
            Node::Integer(Unaligned(number)) => Value::Number(number),
            Node::String(text) => context.script[text].into(),
            compound => self
                .step_into(context.place(node), compound.level(), |it| {
                    it.eval_compound(context, node)
                })
                .unwrap_or_default(),
        }
    }

    fn eval_compound(&mut self, context: &Context<'p>, node: NodeId) -> Value {
        let (script, place) = (context.script, context.place(node));
        match script[node] {
            Node::Local(_) | Node::Global(_) if script.is_in_template(node) => {
                D::Conventions::template_name(self, context, node)
            }
            Node::Local(_) | Node::Global(_) => {
                let value = self.identifier(context, node);
                self.narrowed(context, node, value)
            }
            Node::This | Node::Super => self.this(context),
            Node::ImportMeta => self.global(place.file, "import.meta"),
            Node::Regex { pattern, global, ignore_case } => {
                let pattern =
                    format!("{}{}", if ignore_case { "(?i)" } else { "" }, &script[pattern]);
                D::Dialect::regex(self, &pattern, global)
            }
            Node::Template(parts) => {
                let parts: Vec<_> = (script[parts].iter())
                    .map(|&part| (self.eval(context, part), Some(context.place(part))))
                    .collect();
                self.concatenate(&parts)
            }
            Node::Array(items) => self.array_literal(context, node, items),
            Node::Object(members) => self.object_literal(context, node, members),
            Node::Function(function) => self.closure(context, function, None),
            Node::Class { parent, members } => self.class(context, node, parent, members),
            Node::Member { object, name } if script[object] == Node::Super => {
                self.super_member(context, &script[name])
            }
            Node::Member { object, name } => {
                let object = self.eval(context, object);
                let value =
                    D::Conventions::read(&script[name], self.member(&object, &script[name]));
                self.narrowed(context, node, value)
            }
            Node::Index { object, key } => self.eval_index(context, object, key),
            Node::Call { callee, arguments } => {
                self.eval_call(context, node, callee, arguments, true)
            }
            Node::New { callee, arguments } => self.eval_new(context, node, callee, arguments),
            Node::Import(specifier) => {
                let specifier = self.eval(context, specifier);
                self.each(&specifier, |this, specifier| {
                    specifier.as_str().map_or(Value::Unknown, |it| this.import(place.file, it))
                })
            }
            Node::Not(operand) => self.test(context, operand).map(|truth| !truth).into(),
            Node::TypeOf(operand) => {
                let operand = self.eval(context, operand);
                self.each(&operand, |_, operand| {
                    operand.type_name().map_or(Value::Unknown, Value::from)
                })
            }
            Node::Binary { operator, left, right } => self.binary(context, operator, left, right),
            Node::If { test, then, otherwise } => {
                self.choose_branch(context, test, then, otherwise)
            }
            Node::Assign { target, value } => {
                let value = self.eval(context, value);
                self.bind_pattern(context, target, value.clone(), false);
                value
            }
            Node::Element { tag, props, children } => {
                self.element(context, node, [tag, props, children])
            }
            Node::Block(items) => {
                let Some((&last, before)) = script[items].split_last() else {
                    return Value::Undefined;
                };
                before.iter().for_each(|&item| _ = self.exec(context, item));
                self.eval(context, last)
            }
            Node::Opaque(parts) => {
                script[parts].iter().for_each(|&part| drop(self.eval(context, part)));
                Value::Unknown
            }
            _ => Value::Unknown,
        }
    }

    /// Look-ups with the same unknown key select the same row, so that its cells stay together.
    fn eval_index(&mut self, context: &Context<'p>, object: NodeId, key: NodeId) -> Value {
        let (table, selector) = (self.eval(context, object), self.eval(context, key));
        let selected = self.index(&table, &selector);
        let is_given = matches!(context.script[key], Node::Local(it) if context.script[it].origin == Origin::Given);
        if !is_given
            && selector.alternatives().any(|it| matches!(it, Value::Unknown))
            && let Some(rows) = sought_rows(&table, D::Conventions::is_sought)
        {
            return Value::any_of(rows.into_iter().chain([selected]));
        }
        let is_table =
            table.as_object().is_some() && !selector.alternatives().any(|it| it.as_key().is_some());
        if !is_table || selected.alternatives().nth(1).is_none() {
            return selected;
        }
        if is_given
            && selected
                .alternatives()
                .any(|row| row.as_object().is_some_and(|it| !it.is_function()))
        {
            // Each caller picks its own record.
            return Value::Unknown;
        }
        let mut rows = self.entries(&table);
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        let (key, count) = (self.condition(context, &[key]), rows.len());
        Value::choose(rows.into_iter().enumerate().map(|(index, (_, value))| {
            let bits = (0..count.next_power_of_two().ilog2())
                .map(|bit| key.variant(count as u32 * 8 + bit).when(index >> bit & 1 == 1));
            Choice { value, guard: Guard::of(bits) }
        }))
        .or_no_row()
    }

    /// The value of a variable or of a name that is not declared.
    pub fn identifier(&mut self, context: &Context<'p>, node: NodeId) -> Value {
        match context.script[node] {
            Node::Local(binding) => self.read(context, binding),
            Node::Global(name) => D::Dialect::read_undeclared(self, context, &context.script[name]),
            _ => Value::Unknown,
        }
    }

    /// After a spread of unknown length, any argument may be anything.
    pub(super) fn eval_arguments(&mut self, context: &Context<'p>, list: List) -> Vec<Value> {
        let (mut arguments, open) = self.eval_list(context, &context.script[list]);
        arguments.extend(std::iter::repeat_n(Value::Unknown, if open { 2 } else { 0 }));
        arguments
    }

    /// The values of a list with spreads, and whether there may be more.
    fn eval_list(&mut self, context: &Context<'p>, nodes: &[NodeId]) -> (Vec<Value>, bool) {
        let (mut values, mut open) = (Vec::with_capacity(nodes.len()), false);
        for &node in nodes {
            let Node::Spread(spread) = context.script[node] else {
                values.push(self.eval(context, node));
                continue;
            };
            let spread = self.eval(context, spread);
            let (items, more) = self.known_items(&spread);
            values.extend(items);
            values.extend(more.then_some(Value::Unknown));
            open |= more;
        }
        (values, open)
    }

    /// One that ends in a spread of several lists, as `['users', ...(id ? [id] : [])]`, has variants.
    fn array_literal(&mut self, context: &Context<'p>, node: NodeId, items: List) -> Value {
        let (nodes, last) = match &context.script[items] {
            [before @ .., last] if let Node::Spread(last) = context.script[*last] => (before, last),
            nodes => (nodes, NodeId::NONE),
        };
        let (start, is_start_open) = self.eval_list(context, nodes);
        if !last.is_some() {
            return self.array_at(Some(context.place(node)), start, is_start_open);
        }
        let last = self.eval(context, last);
        let (end, more) = self.known_items(&last);
        let items =
            start.iter().cloned().chain(end).chain(more.then_some(Value::Unknown)).collect();
        let whole = self.array_at(Some(context.place(node)), items, is_start_open || more);
        if let (Value::Object(array), Value::Either(_), false) = (&whole, &last, is_start_open) {
            let variants = self.each(&last, |this, last| match this.known_items(last) {
                (end, false) => this.array([&start[..], &end].concat()),
                _ => Value::Unknown,
            });
            self.vary(array, variants.clone(), variants);
        }
        whole
    }

    fn object_literal(&mut self, context: &Context<'p>, node: NodeId, members: List) -> Value {
        let object = self.new_object(Some(context.place(node)), None);
        object.properties.borrow_mut().reserve(context.script[members].len());
        let mut has_method = false;
        for &member in &context.script[members] {
            match context.script[member] {
                Node::Spread(source) => {
                    let source = self.eval(context, source);
                    self.copy_members(&object, &source);
                }
                Node::Property { key, value, kind, .. } => {
                    let (key, value) = (self.eval(context, key), self.eval(context, value));
                    has_method |= value.is_function();
                    self.define_member(&object, &key, value, kind);
                }
                _ => {}
            }
        }
        let object = Value::Object(object);
        if has_method {
            self.remember(context, node, &object);
        }
        object
    }

    /// Keeps the object or class that is `this` to its methods when they run out of context.
    pub(super) fn remember(&mut self, context: &Context<'p>, node: NodeId, value: &Value) {
        if context.scope.arguments.is_none() {
            self.file(context.scope.file).values.insert(node, value.clone());
        }
    }

    pub(super) fn define_member(
        &mut self,
        object: &Rc<Object>,
        key: &Value,
        value: Value,
        kind: PropertyKind,
    ) {
        match (key.as_key(), kind) {
            (None, _) => object.open.set(true),
            (_, PropertyKind::Setter) => {}
            (Some(key), PropertyKind::Getter) => object.define(key, self.getter(value)),
            (Some(key), _) => object.define(key, value),
        }
    }

    pub(super) fn closure(
        &mut self,
        context: &Context<'p>,
        function: FunctionId,
        parent_class: Option<Value>,
    ) -> Value {
        let (scope, parent_class) = (self.scope_of_round(context), parent_class.map(Rc::new));
        let closure = Closure { function, scope, parent_class };
        let place = context.place(context.script[function].node);
        Value::Object(self.allocate(Kind::Function(closure), Some(place), None))
    }
}

/// The known rows of a table that may have more, as one in state may, if each holds what is sought.
fn sought_rows(table: &Value, is_sought: fn(&Value) -> bool) -> Option<Vec<Value>> {
    let table = table.as_object().filter(|it| {
        it.is_open() && it.prototype.is_none() && (1..MAX_CHOICES).contains(&it.len())
    })?;
    let holds_sought = |row: &Value| {
        is_sought(row)
            || row.as_object().is_some_and(|it| it.own_entries().iter().any(|it| is_sought(&it.1)))
    };
    let rows: Vec<Value> = table.own_entries().into_iter().map(|(_, row)| row).collect();
    (!rows.is_empty() && rows.iter().all(holds_sought)).then_some(rows)
}
