//! Statements. To give up on an error is to throw, so that the code after it is not conditional.

use itertools::Itertools;
use oxc_span::Span;

use super::{
    Intrinsic, Lower,
    nodes::{Kind, Role, Syntax},
};
use crate::extract::lang::script::{Node, NodeId};

impl<'a> Lower<'a> {
    pub(super) fn statement(&mut self, node: Syntax<'a>) -> NodeId {
        let span = node.span();
        let lowered = match node.kind() {
            Kind::Block => {
                Node::Block(self.in_block(|this| this.list(node.parts(), Self::statement)))
            }
            Kind::ConstDeclaration | Kind::VarSpec | Kind::TypeSpec | Kind::TypeAlias => {
                return self.declaration(node);
            }
            Kind::Assignment => return self.assignment(node),
            Kind::IncStatement | Kind::DecStatement => {
                let (old, one) = (self.optional(node.first()), self.integer(span, 1));
                let value = self.operation(
                    span,
                    if node.kind() == Kind::IncStatement { "+" } else { "-" },
                    old,
                    one,
                );
                Node::Assign {
                    target: node.first().map_or(NodeId::NONE, |it| self.target(it)),
                    value,
                }
            }
            Kind::ExpressionStatement if ends_program(node) => Node::Throw(NodeId::NONE),
            Kind::ExpressionStatement => return self.optional(node.first()),
            Kind::ReturnStatement if node.parts().last().is_some_and(is_new_error) => {
                Node::Throw(NodeId::NONE)
            }
            Kind::ReturnStatement => {
                let mut values = node.parts().map(|it| self.expression(it)).collect_vec();
                if values.is_empty() {
                    values = self
                        .front
                        .results
                        .clone()
                        .into_iter()
                        .map(|it| self.add(span, Node::Local(it)))
                        .collect();
                }
                Node::Return(self.tuple_of(span, &values))
            }
            Kind::DeferStatement => {
                let (test, then) = (self.add(span, Node::Bool(false)), self.optional(node.first()));
                Node::If { test, then, otherwise: NodeId::NONE }
            }
            Kind::IfStatement => return self.with_header(node, Self::if_statement),
            Kind::ForStatement => {
                return self.with_header(node.first().unwrap_or(node), |this, header| {
                    this.for_statement(node, header)
                });
            }
            Kind::ExpressionSwitchStatement | Kind::TypeSwitchStatement | Kind::SelectStatement => {
                return self.with_header(node, Self::switch);
            }
            Kind::BreakStatement => Node::Break,
            Kind::ContinueStatement => Node::Continue,
            // The call of a `go` statement runs at once.
            _ => return self.expression(node),
        };
        self.add(span, lowered)
    }

    /// A function literal that is deferred at the top of a body runs at its end. Other deferred calls
    /// only release something.
    pub(super) fn function_body(
        &mut self,
        span: Span,
        nodes: impl Iterator<Item = Syntax<'a>>,
    ) -> NodeId {
        let (mut statements, mut deferred) = (Vec::new(), Vec::new());
        for node in nodes {
            let call = node.first().filter(|_| node.kind() == Kind::DeferStatement);
            match call.filter(|it| it.has(Kind::FuncLiteral)) {
                Some(call) => {
                    deferred.push((std::mem::take(&mut statements), self.expression(call)))
                }
                None => statements.push(self.statement(node)),
            }
        }
        let last = self.sequence(span, &statements);
        deferred.into_iter().rev().fold(last, |body, (mut before, finalizer)| {
            before.push(self.add(span, Node::Try { body, handler: NodeId::NONE, finalizer }));
            self.sequence(span, &before)
        })
    }

    fn statement_in(&mut self, node: Syntax<'a>, role: Role) -> NodeId {
        node.child(role).map_or(NodeId::NONE, |it| self.statement(it))
    }

    fn with_header(
        &mut self,
        node: Syntax<'a>,
        rest: impl FnOnce(&mut Self, Syntax<'a>) -> NodeId,
    ) -> NodeId {
        self.in_block(|this| {
            let (first, rest) = (this.statement_in(node, Role::Initializer), rest(this, node));
            if first.is_some() { this.sequence(node.span(), &[first, rest]) } else { rest }
        })
    }

    fn assignment(&mut self, node: Syntax<'a>) -> NodeId {
        let (span, operator) = (node.span(), node.operator());
        let (left, right) =
            (node.all(Role::Left).collect_vec(), node.all(Role::Right).collect_vec());
        let values = match right[..] {
            [only] if left.len() == 2 => vec![self.checked(only)],
            _ => right.iter().map(|&it| self.expression(it)).collect(),
        };
        let mut value = self.tuple_of(span, &values);
        if let [only] = left[..] {
            if !matches!(operator, "=" | ":=") {
                let old = self.expression(only);
                value = self.operation(span, operator.trim_end_matches('='), old, value);
            }
            if let Some(pointer) = only.operand_of('*') {
                let pointer = self.expression(pointer);
                return self.intrinsic(span, Intrinsic::Store, &[pointer, value]);
            }
        }
        let targets = self.targets(node);
        let target = self.pattern_of(span, &targets);
        self.add(
            span,
            if operator == ":=" {
                Node::Declare { target, value }
            } else {
                Node::Assign { target, value }
            },
        )
    }

    fn targets(&mut self, node: Syntax<'a>) -> Vec<NodeId> {
        let declares = node.operator() == ":=";
        let target = |it: Syntax<'a>| {
            if declares { self.local(it.span(), it.written()) } else { self.target(it) }
        };
        node.all(Role::Left).map(target).collect()
    }

    fn if_statement(&mut self, node: Syntax<'a>) -> NodeId {
        let span = node.span();
        let last = node.child(Role::Consequence).and_then(|it| it.parts().last());
        let leaves = last.is_some_and(|it| {
            matches!(it.kind(), Kind::ReturnStatement | Kind::ContinueStatement) || ends_program(it)
        });
        let test = match node.child(Role::Condition) {
            Some(test) if leaves && tests_for_error(test) => self.add(span, Node::Bool(false)),
            test => self.optional(test),
        };
        let [then, otherwise] =
            [Role::Consequence, Role::Alternative].map(|it| self.statement_in(node, it));
        self.when(span, test, then, otherwise)
    }

    fn for_statement(&mut self, node: Syntax<'a>, header: Syntax<'a>) -> NodeId {
        let span = node.span();
        if header.kind() != Kind::RangeClause {
            let (test, update) = match header.kind() {
                Kind::Block => (NodeId::NONE, NodeId::NONE),
                Kind::ForClause => (
                    self.optional(header.child(Role::Condition)),
                    self.statement_in(header, Role::Update),
                ),
                _ => (self.expression(header), NodeId::NONE),
            };
            let body = self.statement_in(node, Role::Body);
            return self.add(span, Node::Loop { test, body, update });
        }
        let collection = self.optional(header.child(Role::Right));
        let source = self.intrinsic(span, Intrinsic::Range, &[collection]);
        let (mut targets, test) = (self.targets(header), self.local(span, "_"));
        targets.resize(2, NodeId::NONE);
        targets.push(test);
        let (target, then) = (self.pattern_of(span, &targets), self.statement_in(node, Role::Body));
        let body = self.when(span, test, then, NodeId::NONE);
        self.add(span, Node::ForEach { target, source, body, keys: false })
    }

    /// A chain of `if`s, inside a `Switch` for a `break` to leave.
    fn switch(&mut self, node: Syntax<'a>) -> NodeId {
        let span = node.span();
        let (kept, subject) =
            node.child(Role::Value).map(|it| self.kept(span, Some(it))).unwrap_or_default();
        let cases = node
            .parts()
            .filter(|it| matches!(it.kind(), Kind::Case | Kind::DefaultCase))
            .collect_vec();
        let mut arms = cases
            .iter()
            .map(|&case| self.in_block(|this| this.arm(node, case, subject)))
            .collect_vec();
        for index in
            (1..arms.len()).rev().filter(|&it| cases[it - 1].has(Kind::FallthroughStatement))
        {
            arms[index - 1].1 = self.sequence(span, &[arms[index - 1].1, arms[index].1]);
        }
        let default = arms.iter().find(|arm| arm.0.is_none()).map_or(NodeId::NONE, |arm| arm.1);
        let body = arms.into_iter().rev().fold(default, |otherwise, (test, then)| {
            test.map_or(otherwise, |test| self.when(span, test, then, otherwise))
        });
        let case = self.add(span, Node::Case { test: NodeId::NONE, body });
        let cases = self.list_of(&[case]);
        let switch = self.add(span, Node::Switch { subject: NodeId::NONE, cases });
        self.sequence(span, &[kept, switch])
    }

    /// The test of a case, unless it is the default, and its body.
    fn arm(
        &mut self,
        switch: Syntax<'a>,
        case: Syntax<'a>,
        subject: NodeId,
    ) -> (Option<NodeId>, NodeId) {
        let (span, mut tests, mut value) = (case.span(), Vec::new(), subject);
        for expected in case.all(Role::Value) {
            let expected = self.expression(expected);
            tests.push(if subject.is_some() {
                self.operation(span, "==", subject, expected)
            } else {
                expected
            });
        }
        for written in case.all(Role::Type).filter(|it| it.kind() != Kind::Operator) {
            let written = self.written_type(Some(written));
            tests.push(self.intrinsic(span, Intrinsic::Is, &[written, subject]));
            value = if tests.len() == 1 {
                self.intrinsic(span, Intrinsic::Assert, &[written, subject])
            } else {
                subject
            };
        }
        let mut body = Vec::new();
        if let Some(alias) = switch.child(Role::Alias) {
            let target = self.local(span, alias.written());
            body.push(self.add(span, Node::Declare { target, value }));
        }
        body.extend(
            case.parts()
                .filter(|it| !it.is(Role::Value) && !it.is(Role::Type))
                .map(|it| self.statement(it)),
        );
        (
            (case.kind() == Kind::Case).then(|| self.any_test(span, tests)),
            self.sequence(span, &body),
        )
    }

    fn any_test(&mut self, span: Span, tests: Vec<NodeId>) -> NodeId {
        let any = tests.into_iter().reduce(|left, right| self.operation(span, "||", left, right));
        any.unwrap_or_else(|| self.opaque(span, &[]))
    }
}

/// `panic(…)`, `log.Fatal(…)`, `log.Fatal().Msg(…)` and `os.Exit(…)`.
fn ends_program(statement: Syntax) -> bool {
    let call = statement.first().filter(|_| statement.kind() == Kind::ExpressionStatement);
    let mut links =
        std::iter::successors(call, |it| it.first()).filter(|it| it.kind() == Kind::Call);
    // `os.Exit(run())` is how some programs start.
    let is_plain = |call: Syntax| call.parts().skip(1).all(|it| it.kind() == Kind::Number);
    let starts_nothing =
        |call: Syntax| !call.parts().skip(1).any(|it| it.kind() == Kind::Call && !is_new_error(it));
    links.any(|call| match call.last_name() {
        "Exit" => is_plain(call),
        name => {
            (name == "panic" || name.starts_with("Fatal") || name.starts_with("Panic"))
                && starts_nothing(call)
        }
    })
}

/// `errors.New(…)`, `fmt.Errorf(…)` and `ErrNotFound`.
fn is_new_error(value: Syntax) -> bool {
    let name = value.last_name();
    match value.kind() {
        Kind::Call => name == "Errorf" || value.written().starts_with("errors.New("),
        _ => {
            name.strip_prefix("Err").is_some_and(|rest| rest.starts_with(char::is_uppercase))
                && !name.contains("Handler")
        }
    }
}

/// `err != nil`, alone or as the first of several things that must hold.
fn tests_for_error(test: Syntax) -> bool {
    let row = test.children().collect_vec();
    let [name, operator, nil, rest @ ..] = &row[..] else { return false };
    let word = name.written().trim_end_matches(|it: char| it.is_ascii_digit());
    name.kind() == Kind::Name
        && (word == "e" || word.starts_with("err") || word.ends_with("Err"))
        && (operator.written(), nil.kind()) == ("!=", Kind::Nil)
        && rest.iter().all(|it| it.written() != "||")
}
