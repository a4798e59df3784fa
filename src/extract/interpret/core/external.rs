//! Values from packages and from the host, kept as the way that the code reached them.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Place, Value};

/// A longer chain of members and calls is unknown.
const MAX_STEPS: u8 = 16;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Root {
    /// By its specifier. A package's default export is the package itself.
    Package(SmolStr),
    /// A name that the host provides.
    Global(SmolStr),
}

pub enum Step {
    /// The name is empty when it is not known.
    Member(SmolStr),
    Call {
        arguments: Box<[Value]>,
        site: Place,
        is_new: bool,
    },
}

/// `shop.open({})` is a call of the member `open` of the package `shop`.
pub struct External {
    pub root: Root,
    /// What this is a member or a result of; `None` for the root itself.
    pub from: Option<(Rc<External>, Step)>,
    length: u8,
    /// What the code assigned to its members, and the members that lead to such assignments.
    members: RefCell<FxHashMap<SmolStr, Value>>,
}

impl External {
    pub(super) fn new(root: Root) -> Rc<Self> {
        Rc::new(Self { root, from: None, length: 0, members: RefCell::default() })
    }

    pub fn then(self: &Rc<Self>, step: Step) -> Value {
        if self.length >= MAX_STEPS {
            return Value::Unknown;
        }
        Value::External(Rc::new(Self {
            root: self.root.clone(),
            from: Some((self.clone(), step)),
            length: self.length + 1,
            members: RefCell::default(),
        }))
    }

    pub fn package(&self) -> Option<&str> {
        match &self.root {
            Root::Package(specifier) => Some(specifier),
            Root::Global(_) => None,
        }
    }

    pub fn root_name(&self) -> &str {
        let (Root::Package(name) | Root::Global(name)) = &self.root;
        name
    }

    /// The member's or global's name; for a package, the end of its specifier. A result has none.
    pub fn name(&self) -> Option<&str> {
        match &self.from {
            None => self.root_name().rsplit('/').next(),
            Some((_, Step::Member(name))) => Some(name),
            Some((_, Step::Call { .. })) => None,
        }
    }

    /// What this is a member of.
    pub fn owner(&self) -> Option<&Rc<Self>> {
        match &self.from {
            Some((owner, Step::Member(_))) => Some(owner),
            _ => None,
        }
    }

    /// The callee and the arguments, if this is the result of a call or of `new`.
    pub fn as_call(&self) -> Option<(&Rc<Self>, &[Value])> {
        match &self.from {
            Some((callee, Step::Call { arguments, .. })) => Some((callee, arguments)),
            _ => None,
        }
    }

    /// The arguments, if this is the result of calling something by that [`Self::name`].
    pub fn result_of(&self, name: &str) -> Option<&[Value]> {
        self.as_call().filter(|(callee, _)| callee.name() == Some(name)).map(|call| call.1)
    }

    /// The call that this is the result of.
    pub fn site(&self) -> Option<Place> {
        match self.from {
            Some((_, Step::Call { site, .. })) => Some(site),
            _ => None,
        }
    }

    /// This value, then each one that led to it, back to the root.
    pub fn chain(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(Some(self), |link| link.from.as_ref().map(|(from, _)| &**from))
    }

    /// What the code assigned to a member, or else that member, kept symbolic.
    pub fn member(self: &Rc<Self>, name: &str) -> Value {
        self.assigned(name).unwrap_or_else(|| self.then(Step::Member(name.into())))
    }

    /// What the code assigned to a member.
    pub fn assigned(&self, name: &str) -> Option<Value> {
        self.members.borrow().get(name).cloned()
    }

    /// The same, for a member of a member.
    pub fn assigned_at(&self, path: &[&str]) -> Option<Value> {
        let (first, rest) = path.split_first()?;
        rest.iter()
            .try_fold(self.assigned(first)?, |owner, name| owner.as_external()?.assigned(name))
    }

    /// Assignments add up, as their order at run time is not known.
    pub fn assign(self: &Rc<Self>, name: &str, value: Value) {
        {
            let mut members = self.members.borrow_mut();
            match members.get_mut(name) {
                Some(known) => *known = Value::any_of([known.clone(), value]),
                None => _ = members.insert(name.into(), value),
            }
        }
        if let Some((owner, Step::Member(own_name))) = &self.from
            && owner.assigned(own_name).is_none()
        {
            owner.assign(own_name, Value::External(self.clone()));
        }
    }

    /// Whether `new` made it. Anything else from outside may be false.
    pub(super) fn is_instance(&self) -> bool {
        matches!(self.from, Some((_, Step::Call { is_new: true, .. })))
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || matches!((&self.from, &other.from),
                (Some((a, Step::Member(x))), Some((b, Step::Member(y)))) if x == y && a.is_same(b))
    }
}
