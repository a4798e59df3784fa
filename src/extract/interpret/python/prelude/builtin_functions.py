"""The built-in functions that need no look inside a value. Iterators are lists."""

from typing import Any

from _assay import fail, load


def enumerate(items: Any, start: int = 0) -> Any:
    for item in items:
        yield start, item
        start += 1


def zip(*sources: Any, strict: bool = False) -> Any:
    lists = [list(source) for source in sources]
    for index, _ in enumerate(lists[0]):
        yield tuple([items[index] for items in lists])


def map(function: Any, items: Any) -> Any:
    return [function(item) for item in items]


def filter(test: Any, items: Any) -> Any:
    return [item for item in items if (item if test is None else test(item))]


def reversed(items: Any) -> Any:
    copy = list(items)
    copy.reverse()
    return copy


def next(items: Any, default: Any = None) -> Any:
    for item in items:
        return item
    return default


def any(items: Any) -> bool:
    return next([True for item in items if item], False)


def all(items: Any) -> bool:
    return next([False for item in items if not item], True)


def sum(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def __import__(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    module = load(name)
    if module is None:
        return fail()
    return module if fromlist else load(name.partition(".")[0])
