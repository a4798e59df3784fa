//! Loops: round by round while their course is known, and for any number of rounds after that.

use std::rc::Rc;

use super::{Context, Domain, Evaluator, Place, Value, control::Flow, forks::Forks, scopes::Scope};
use crate::extract::lang::script::{Node, NodeId};

/// A `for` or `while` loop is followed for this many rounds.
const MAX_ROUNDS: usize = 512;
const FEW_ROUNDS: usize = 32;

pub(super) struct Loop {
    /// When the scope that it runs in was born.
    scope: u32,
    /// The slots of the variables that each round has anew.
    slots: Vec<usize>,
}

impl<'p, D: Domain> Evaluator<'p, D> {
    pub(super) fn exec_for_each(
        &mut self,
        context: &Context<'p>,
        target: NodeId,
        source: &Value,
        body: NodeId,
        keys: bool,
    ) -> Flow {
        let (items, open) = if keys { self.known_keys(source) } else { self.known_items(source) };
        let round = |this: &mut Self, item: Value| {
            this.bind_pattern(context, target, item, true);
            this.exec(context, body)
        };
        let runs_blind = open || (items.is_empty() && self.explores());
        let mut items = items.into_iter();
        let mut known_rounds = |this: &mut Self| {
            this.rounds(context, context.place(body), |this| Some(round(this, items.next()?)))
        };
        self.in_loop(context, None, |this| {
            if !runs_blind {
                return known_rounds(this);
            }
            let mut flow = Flow::Next;
            this.roughly(|this| flow = known_rounds(this));
            this.any_rounds(open, |this| round(this, Value::Unknown));
            this.run.departures.meet([flow, Flow::Next])
        })
    }

    pub(super) fn exec_loop(
        &mut self,
        context: &Context<'p>,
        node: NodeId,
        [test, body, update]: [NodeId; 3],
    ) -> Flow {
        // Where all code is run, few loops are worth many rounds.
        let most = if D::EXHAUSTIVE { FEW_ROUNDS } else { MAX_ROUNDS };
        let counter = match context.script[update] {
            Node::Assign { target, .. } if let Node::Local(counter) = context.script[target] => {
                Some(&context.script[counter])
            }
            _ => None,
        };
        let counter =
            counter.filter(|it| it.function == context.scope.function).map(|it| it.slot.index());
        self.in_loop(context, counter, |this| {
            let (mut count, mut truth, start) = (0, Some(true), this.run.departures);
            let flow = this.rounds(context, context.place(node), |this| {
                if count > 0 {
                    this.eval(context, update);
                }
                let is_endless =
                    context.script[test] == Node::Bool(true) && this.run.departures != start;
                truth = if test.is_some() && count < most && !is_endless {
                    this.test(context, test)
                } else {
                    None
                };
                count += 1;
                truth?.then(|| this.exec(context, body))
            });
            if truth.is_none() || (count == 1 && truth == Some(false) && this.explores()) {
                this.any_rounds(truth.is_none(), |this| {
                    let flow = this.exec(context, body);
                    if flow <= Flow::Continue {
                        [update, test].into_iter().for_each(|it| drop(this.eval(context, it)));
                    }
                    flow
                });
            }
            flow
        })
    }

    fn in_loop(
        &mut self,
        context: &Context<'p>,
        counter: Option<usize>,
        work: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let before = self.run.departures;
        self.run
            .loops
            .push(Loop { scope: context.scope.born, slots: counter.into_iter().collect() });
        let flow = work(self);
        self.run.loops.pop();
        (self.run.departures.breaks, self.run.departures.continues) =
            (before.breaks, before.continues);
        flow
    }

    /// Runs `round` until it gives `None` or leaves the loop.
    fn rounds(
        &mut self,
        context: &Context<'p>,
        place: Place,
        mut round: impl FnMut(&mut Self) -> Option<Flow>,
    ) -> Flow {
        let (mut forks, start, depth) =
            (Forks::default(), self.run.departures, self.run.path.len());
        let flow = loop {
            let before = self.run.departures;
            let flow = round(self);
            self.run.path.truncate(depth);
            self.run.departures.continues = before.continues;
            match flow {
                Some(Flow::Exit) if self.run.departures.breaks == start.breaks => break Flow::Exit,
                Some(Flow::Exit) => break self.run.departures.meet([Flow::Exit, Flow::Next]),
                Some(Flow::Next | Flow::Continue) if self.has_steps(place) => {
                    self.fork_if_left(&mut forks, (before, depth))
                }
                _ => break Flow::Next,
            }
        };
        self.rejoin(context, forks);
        flow
    }

    /// Runs rounds whose number is not known. One that cannot `happen` is run for its calls alone.
    fn any_rounds(&mut self, happen: bool, mut round: impl FnMut(&mut Self) -> Flow) {
        if !happen {
            return self.aside(|this| _ = round(this));
        }
        self.repeatedly(|this| {
            let flow = round(this);
            this.run.departures.meet([flow, Flow::Next]);
        });
    }

    /// Notes a variable that is declared, and never assigned to, while a loop runs in its scope.
    pub(super) fn declared_in_round(&mut self, scope: &Scope, slot: usize) {
        if let Some(Loop { slots, .. }) = self
            .run
            .loops
            .last_mut()
            .filter(|it| it.scope == scope.born && !it.slots.contains(&slot))
        {
            slots.push(slot);
        }
    }

    /// What a function that is made in `scope` sees: in a loop, the variables of this round.
    pub(super) fn scope_of_round(&mut self, context: &Context<'p>) -> Rc<Scope> {
        let scope = self.capture(&context.scope);
        if self.run.loops.last().is_none_or(|it| it.scope != scope.born) {
            return scope;
        }
        let round = Scope {
            parent: Some(scope.clone()),
            arguments: Some([].into()),
            is_round: true,
            ..Scope::new(scope.file, context.script, scope.function, scope.born)
        };
        for &slot in
            self.run.loops.iter().filter(|it| it.scope == scope.born).flat_map(|it| &it.slots)
        {
            round.slots.borrow_mut()[slot] = scope.slots.borrow()[slot].clone();
        }
        self.spend(context.script[scope.function].slot_count() / 16);
        self.capture(&Rc::new(round))
    }
}
