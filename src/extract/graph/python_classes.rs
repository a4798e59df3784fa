//! Where Python looks for the members of a class.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{SymbolId, evaluator::Evaluator, value::Value};
use crate::extract::packages::Origin;

/// The C3 linearisation of the ancestors, for a class with several bases that has one.
pub(super) fn resolution_order(
    evaluator: &mut Evaluator,
    class: SymbolId,
) -> Option<Vec<SymbolId>> {
    let bases: VecDeque<_> = evaluator.bases(class).into_iter().map(|(_, base)| base).collect();
    if bases.len() < 2 {
        return None;
    }
    let line =
        |&base: &SymbolId| [base].iter().chain(&*evaluator.ancestors(base)).copied().collect();
    let mut lines: Vec<VecDeque<_>> = bases.iter().map(line).collect();
    lines.push(bases);
    let mut in_tails = FxHashMap::<_, usize>::default();
    for &later in lines.iter().flat_map(|line| line.iter().skip(1)) {
        *in_tails.entry(later).or_default() += 1;
    }
    let mut order = Vec::new();
    while !lines.is_empty() {
        let mut heads = lines.iter().filter_map(|line| line.front().copied());
        let next = heads.find(|head| in_tails.get(head).is_none_or(|&count| count == 0))?;
        order.push(next);
        for line in lines.iter_mut().filter(|line| line.front() == Some(&next)) {
            line.pop_front();
            line.front().inspect(|&&head| _ = in_tails.entry(head).and_modify(|count| *count -= 1));
        }
        lines.retain(|line| !line.is_empty());
    }
    Some(order)
}

/// A member of `super(passed, this)`: the first one that comes after that class.
pub(super) fn member_after(
    evaluator: &mut Evaluator,
    this: Value,
    passed: Value,
    name: &str,
) -> Value {
    let (Some(class), Some(passed)) = (evaluator.class(this), evaluator.class(passed)) else {
        return Value::Unknown;
    };
    let ancestors = evaluator.ancestors(class);
    let later = [class].into_iter().chain(ancestors.iter().copied()).skip_while(|&it| it != passed);
    let member = later.skip(1).find_map(|ancestor| evaluator.index.member(ancestor, name));
    member.map_or(Value::Unknown, |member| Value::Bound { member, class, scope: this.scope() })
}

/// Whether a member is neither declared nor likely to be one of a standard class such as `dict`.
pub(super) fn may_come_from_framework(
    evaluator: &mut Evaluator,
    class: SymbolId,
    member: &str,
) -> bool {
    let has_standard_base = |evaluator: &mut Evaluator, class| {
        let (file, summary, declaration) = evaluator.index.origin(class);
        summary.bases_of(declaration).any(|base| {
            let name = summary.name(base.name);
            let is_standard = || {
                !name.contains('.')
                    || evaluator.resolver.external(file, name, None).origin == Origin::Builtin
            };
            !matches!(name, "object" | "abc.ABC" | "typing.Generic" | "typing.Protocol")
                && is_standard()
                && {
                    let base = evaluator.evaluate(file, base.path);
                    evaluator.class(base).is_none()
                }
        })
    };
    let declared = evaluator.member(Value::Symbol(class), member);
    let is_plain = |value| matches!(value, Value::List(_) | Value::Tuple(_) | Value::Native(..));
    let ancestors = evaluator.ancestors(class);
    !is_plain(evaluator.held(declared))
        && ![class].iter().chain(&*ancestors).any(|&it| has_standard_base(evaluator, it))
}
