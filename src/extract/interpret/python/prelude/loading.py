"""Imports by name, the search for modules, and pluggy's hooks."""

from collections import namedtuple
from typing import Any

from _assay import fail, is_given, is_known, list_folder, load, setting

ModuleInfo = namedtuple("ModuleInfo", "module_finder name ispkg")


def import_module(name: str, package: Any = None) -> Any:
    if is_given(package) and name.startswith("."):
        name = (package.rpartition(".")[0] + name[1:]) if name.startswith("..") else package + name
    module = load(name)
    return module if is_given(module) else fail()


def find_spec(name: str, package: Any = None) -> Any:
    """A package may or may not be installed."""
    module = load(name)
    return is_given(module) if is_known(module) else setting(name, True)


def module_from_spec(spec: Any) -> Any:
    """Which module it is, is not known."""
    return load(spec)


def iter_modules(path: Any = None, prefix: str = "") -> Any:
    for folder in path:
        for name, is_folder in list_folder(str(folder)) or []:
            if is_folder and ["__init__.py", False] in list_folder(f"{folder}/{name}"):
                yield ModuleInfo(folder, prefix + name, True)
            elif name.endswith(".py") and name != "__init__.py":
                yield ModuleInfo(folder, prefix + name[:-3], False)


def walk_packages(path: Any = None, prefix: str = "", onerror: Any = None) -> Any:
    pending = iter_modules(path, prefix)
    while pending:
        module = pending.pop(0)
        yield module
        if module.ispkg:
            folder = f"{module.module_finder}/{module.name.rpartition('.')[2]}"
            pending = iter_modules([folder], module.name + ".") + pending


def isclass(value: Any) -> bool:
    return isinstance(value, type)


def isfunction(value: Any) -> bool:
    return type(value) is type(isfunction)


ismethod = isfunction


def getmembers(holder: Any, predicate: Any = None) -> Any:
    members = [(name, getattr(holder, name)) for name in dir(holder)]
    return [member for member in members if predicate is None or predicate(member[1])]


_implementations: dict[str, list[Any]] = {}


class HookimplMarker:
    """Each implementation in a module that has been imported is taken to be registered."""

    def __init__(self, project_name: str) -> None:
        pass

    def __call__(self, function: Any = None, **options: Any) -> Any:
        def mark(function: Any) -> Any:
            _implementations.setdefault(options.get("specname", function.__name__), []).insert(
                0, function
            )
            return function

        return mark if function is None else mark(function)


class _Hooks:
    def __getattr__(self, name: str) -> Any:
        return lambda **named: [function(**named) for function in _implementations.get(name, [])]


class PluginManager:
    hook = _Hooks()
