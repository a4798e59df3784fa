"""Records, enums, collections and the tools for functions."""

from typing import Any

from _assay import declares, defined, fields, is_given, missing

TYPE_CHECKING = False
OrderedDict = dict


def cast(kind: Any, value: Any) -> Any:
    return value


def copy(value: Any) -> Any:
    return value.copy() if isinstance(value, (list, dict)) else value


def deepcopy(value: Any) -> Any:
    if isinstance(value, list):
        return [deepcopy(item) for item in value]
    if isinstance(value, NamedTuple):
        return type(value)(*[copy(item) for item in value])
    return copy(value)


class chain:
    def __init__(self, *sources: Any) -> None:
        self.sources = sources

    @classmethod
    def from_iterable(cls, sources: Any) -> Any:
        return cls(*sources)

    def __iter__(self) -> Any:
        return [item for source in self.sources for item in source]


def product(first: Any, second: Any) -> Any:
    return [(a, b) for a in first for b in second]


class defaultdict(dict):
    def __init__(self, factory: Any = None, *sources: Any) -> None:
        self.default_factory = factory
        self.update(*sources)

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self.default_factory()
        return value


class SimpleNamespace:
    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)


class field:
    def __init__(self, default: Any = None, default_factory: Any = None, **options: Any) -> None:
        self.make = default_factory if is_given(default_factory) else lambda: default


def _fill(self: Any, *values: Any, **named: Any) -> None:
    names = fields(type(self))
    for index, value in enumerate(values):
        named[names[index]] = value
    for name in names:
        value = named[name] if name in named else defined(self, name, missing())
        setattr(self, name, value.make() if is_given(defined(value, "make", None)) else value)
    if is_given(defined(self, "__post_init__", None)):
        self.__post_init__()


def dataclass(cls: Any = None, **options: Any) -> Any:
    if cls is None:
        return dataclass
    if not declares(cls, "__init__") and options.get("init", True):
        cls.__init__ = _fill
    return cls


class NamedTuple:
    __init__ = _fill

    def __iter__(self) -> Any:
        return [getattr(self, name) for name in fields(type(self))]

    def __getitem__(self, index: int) -> Any:
        return list(self)[index]

    def _asdict(self) -> Any:
        return {name: getattr(self, name) for name in fields(type(self))}

    def _replace(self, **changes: Any) -> Any:
        return type(self)(**{**self._asdict(), **changes})


def namedtuple(name: str, names: Any, **options: Any) -> Any:
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    return type(name, (NamedTuple,), {name: None for name in names})


class Enum:
    """A member is its value."""


StrEnum = IntEnum = Enum


def update_wrapper(wrapper: Any, wrapped: Any, *names: Any, **named: Any) -> Any:
    for name, value in vars(wrapped).items():
        setattr(wrapper, name, value)
    wrapper.__name__ = wrapped.__name__
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, *names: Any, **named: Any) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


class partial:
    def __init__(self, function: Any, *first: Any, **named: Any) -> None:
        self.func = self.__wrapped__ = function
        self.args, self.keywords = first, named

    def __call__(self, *rest: Any, **named: Any) -> Any:
        return self.func(*self.args, *rest, **{**self.keywords, **named})


def cache(function: Any) -> Any:
    """Only a call with no arguments is remembered, which is how a single instance is made."""
    results: dict[str, Any] = {}

    def cached(*values: Any, **named: Any) -> Any:
        if values or named:
            return function(*values, **named)
        if results.get("only") is None:
            results["only"] = function()
        return results["only"]

    return update_wrapper(cached, function)


def lru_cache(maxsize: Any = None, typed: bool = False) -> Any:
    return cache(maxsize) if callable(maxsize) else cache


def cached_property(getter: Any) -> Any:
    def read(self: Any) -> Any:
        value = getter(self)
        setattr(self, getter.__name__, value)
        return value

    return property(read)
