//! Python.

use super::{CALLS, IMPORTS, Needs, TYPES, check, check_graph, link_files, symbols};

#[test]
fn calls_follow_re_exports_fields_annotations_and_the_resolution_order() {
    let tree = r#"
//- lib/__init__.py
from .loans import *
//- lib/loans.py
class Base:
    def save(self): return self
    def close(self): ...
class Left(Base): ...
class Right(Base):
    def close(self): super().close()
class Loan(Left, Right):
    @classmethod
    def load(cls): return cls()
    @property
    def others(self) -> "list[Loan]": ...
    def renew(self): ...
//- app.py
import lib.loans
from lib import Loan
class Desk:
    def field(self): self.loan.save().renew()
    def __init__(self, loan: Loan | None): self.loan = loan
    def listed(self): [it.close() for it in self.loan.others]
def dotted(): lib.loans.Loan.load().renew(); later()
def shadowed(Loan): Loan()
def managed(): Loan.objects.all()
def later(): return Desk()
"#;
    check(
        CALLS,
        tree,
        "lib.loans.Right.close call lib.loans.Base.close
        lib.loans.Loan.load instantiation lib.loans.Loan
        app.Desk.field call lib.loans.Base.save
        app.Desk.field call lib.loans.Loan.renew
        app.Desk.listed call lib.loans.Right.close
        app.dotted call lib.loans.Loan.load
        app.dotted call lib.loans.Loan.renew
        app.dotted call app.later
        app.managed call lib.loans.Loan
        app.later instantiation app.Desk",
    );
}

#[test]
fn externals_and_ambient_access() {
    let tree = r#"
//- pyproject.toml
[project]
dependencies = ["google-cloud-storage", "PyYAML"]
//- a.py
import os, sys
from os import environ as variables
from google.cloud import storage
try:
    import yaml
except ImportError:
    yaml = None
def read(): return variables["A"], sys.argv
def get(): os.getenv("A")
def shadowed(os): os.getenv("A")
def vendor(): storage.Client().bucket(); yaml.safe_load("")
"#;
    check(
        CALLS,
        tree,
        "a.read call pypi:env
        a.read call pypi:argv
        a.get call pypi:env
        a.vendor instantiation pypi:google-cloud-storage
        a.vendor call pypi:google-cloud-storage
        a.vendor call pypi:pyyaml",
    );
}

const TYPED: &str = "
//- a.py
from typing import TYPE_CHECKING
from b import Base
if TYPE_CHECKING:
    from b import Row
class Sheet(Base[int]):
    def add(self, rows: 'dict[str, Row]') -> Base:
        import c
//- b.py
class Base: ...
class Row: ...
//- c.py
";

#[test]
fn what_is_imported_for_type_checking_is_type_only() {
    let expected = "a.Sheet extends b.Base
        a.Sheet.add param_type b.Row (type only)
        a.Sheet.add return_type b.Base";
    check(TYPES, TYPED, expected);
}

#[test]
fn imports_need_neither_references_nor_their_targets_to_be_read() {
    let graph = link_files(TYPED, Needs::IMPORTS, |path| path == "a.py");
    let expected = "a.py import pypi:python:typing
        a.py import b.py
        a.py import b.py (type only)
        a.py import c.py";
    check_graph(graph, IMPORTS, expected);
}

#[test]
fn a_stray_init_file_does_not_hide_the_scanned_folder() {
    let tree = "//- __init__.py\n//- json.py\n//- app/b.py\n//- app/a.py\nimport app.b, json";
    check(IMPORTS, tree, "app/a.py import app/b.py\napp/a.py import pypi:python:json");
}

#[test]
fn symbols_are_named_from_the_closest_project() {
    let tree = r#"
//- api/pyproject.toml
//- api/src/acme/__init__.py
from warnings import deprecated
LIMIT = 1
@deprecated("use New")
class Old:
    """Kept.

    @internal
    """
    def m(self): self.size = 1
"#;
    let expected = [
        "constant acme.LIMIT",
        "class acme.Old #warnings.deprecated @deprecated(use New) @internal()",
        "method acme.Old.m",
        "field acme.Old.size",
    ];
    assert_eq!(symbols(tree), expected);
}

#[test]
fn importing_a_compiled_module_depends_on_its_package() {
    let tree = "//- lib/__init__.py\n//- lib/fast.pyi\n//- app.py\nfrom lib import fast";
    let graph = check(IMPORTS, tree, "app.py import lib/fast.pyi");
    let needed: Vec<_> = graph.dependencies.iter().map(|it| super::name(&graph, it.to)).collect();
    assert_eq!(needed, ["lib/__init__.py", "lib/fast.pyi"]);
}
