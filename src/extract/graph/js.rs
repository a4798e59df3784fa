//! Where the names of JavaScript, TypeScript and Vue files lead.

use super::{
    evaluator::Evaluator,
    resolver::{Resolver, Value},
};
use crate::extract::{
    modules::{Modules, Resolved},
    packages::{Ecosystem, External, Packages},
    workspace::FileId,
};

pub(super) struct Js<'a, 'm, 'p> {
    pub modules: &'a Modules<'m>,
    pub packages: &'a Packages<'p>,
}

impl<'a, 'm, 'p> Js<'a, 'm, 'p> {
    pub fn new(modules: &'a Modules<'m>, packages: &'a Packages<'p>) -> Self {
        Self { modules, packages }
    }
}

impl Resolver for Js<'_, '_, '_> {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Npm
    }

    fn module(&self, file: FileId, specifier: &str) -> Value {
        match self.modules.resolve(file, specifier) {
            Resolved::File(file) => Value::Module(file),
            Resolved::Package(_) => Value::Outside,
            Resolved::Missing => Value::Unknown,
        }
    }

    fn global(&self, _evaluator: &mut Evaluator, _file: FileId, _name: &str) -> Value {
        Value::Unknown
    }

    fn external(&self, file: FileId, name: &str, _member: Option<&str>) -> External {
        self.packages.external(file, Ecosystem::Npm, name)
    }
}
