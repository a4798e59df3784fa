"""What the evaluator does for the models that are written in Python.

A model's own tests should be decided: one on a value that is not known runs both branches.
"""

from typing import Any

# From the dialect.

def setting(name: str, default: Any) -> Any:
    """Marks a value as one that an install may change."""

def environment(name: str, default: Any) -> Any:
    """The same, unless the user gives a variable of this name."""

def is_known(value: Any) -> bool:
    """Whether anything but its package is known of a value."""

def is_given(value: Any) -> bool:
    """Whether a value may be something other than None."""

def missing() -> Any:
    """What `__getattr__` returns for an attribute that is not there."""

def defined(holder: Any, name: str, default: Any) -> Any:
    """An attribute that the known code defines, unbound."""

def declares(cls: Any, name: str) -> bool:
    """Whether the body of the class itself binds a name."""

def fields(cls: Any) -> list[str]:
    """The public attributes of a class that are no methods, in the order of their declaration."""

def functions(cls: Any) -> list[str]:
    """The names of a class's plain methods."""

def is_in_tree(path: str) -> bool:
    """Whether the tree has a file or a folder there."""

def list_folder(path: str) -> list[tuple[str, bool]] | None:
    """Each name in a folder of the tree, and whether it is a folder."""

def load(module: str) -> Any:
    """Imports a module. None if it is a missing part of the tree."""

def fail() -> Any:
    """Raises ImportError."""

# From the domain of routes.

def new_router(framework: str, app: Any = None, *, joins_as_written: bool = False) -> Any:
    """An app has `_trailing_slash()` and `_converters()`, which are asked at the end."""

def here(path: Any) -> Any:
    """The call in the tree that spells this path, or else the innermost one."""

def route(
    router: Any,
    path: str,
    view: Any,
    *,
    at: Any = None,
    methods: Any = None,
    name: Any = None,
    host: Any = None,
    is_loose: Any = False,
    package: Any = None,
) -> None:
    """A view of a class has `view_class`, and `verbs`: the method's name for each verb, or for `*`."""

def mount(
    router: Any, prefix: str, child: Any, *, at: Any = None, name: Any = None, host: Any = None
) -> None:
    """The child has a `_router`."""

def made(patterns: Any) -> None:
    """Notes a Django pattern or a router of them, so that one that nothing includes is reported."""

def later(hook: Any) -> None:
    """Notes a function that runs once the app has started."""
