"""Paths and folders. The scanned tree is the root of the file system."""

from typing import Any

from _assay import is_in_tree, is_known, list_folder, setting

sep = "/"
pardir = ".."


def join(first: Any, *rest: Any) -> str:
    path = str(first)
    for part in rest:
        part = str(part)
        if is_known(part) and part.startswith("/"):
            path = part
        else:
            path = f"{path.rstrip('/')}/{part}" if path != "" else part
    return path


def normpath(path: Any) -> str:
    names: list[str] = []
    for name in str(path).split("/"):
        if name == "..":
            names.pop()
        elif name not in ("", "."):
            names.append(name)
    return "/" + "/".join(names)


abspath = realpath = normpath
fspath = str


def dirname(path: Any) -> str:
    return str(path).rpartition("/")[0] or "/"


def basename(path: Any) -> str:
    return str(path).rpartition("/")[2]


def splitext(path: Any) -> tuple[str, str]:
    stem, dot, extension = str(path).rpartition(".")
    return (stem, dot + extension) if dot and "/" not in extension else (str(path), "")


def relpath(path: Any, start: Any = "/") -> str:
    return normpath(path).removeprefix(normpath(start)).lstrip("/")


def listdir(path: Any) -> list[str]:
    return [name for name, _ in list_folder(str(path)) or []]


def isdir(path: Any) -> bool:
    return list_folder(str(path)) is not None


def exists(path: Any) -> bool:
    """A file that the tree lacks may be there on an install."""
    return is_in_tree(str(path)) or setting("", False)


def isfile(path: Any) -> bool:
    return not isdir(path) and exists(path)


def walk(top: Any) -> Any:
    pending = [str(top)]
    while pending:
        folder = pending.pop(0)
        entries = list_folder(folder) or []
        folders = [name for name, is_folder in entries if is_folder]
        yield folder, folders, [name for name, is_folder in entries if not is_folder]
        pending.extend([join(folder, name) for name in folders])


def glob(pattern: Any, recursive: bool = False) -> list[str]:
    found = ["/"]
    for part in str(pattern).strip("/").split("/"):
        start, star, end = part.partition("*")
        if part == "**":
            found = [entry[0] for folder in found for entry in walk(folder)]
        elif star:
            found = [
                join(it, name)
                for it in found
                for name in listdir(it)
                if name.startswith(start) and name.endswith(end)
            ]
        else:
            found = [join(it, part) for it in found if part in listdir(it)]
    return found


class Path:
    def __init__(self, first: Any = "/", *rest: Any) -> None:
        self._text = join(first, *rest)

    def __str__(self) -> str:
        return self._text

    def joinpath(self, *parts: Any) -> "Path":
        return Path(self._text, *parts)

    def resolve(self, strict: bool = False) -> "Path":
        return self

    def relative_to(self, start: Any) -> "Path":
        return Path(relpath(self, start))

    def with_suffix(self, suffix: str) -> "Path":
        return Path(splitext(self)[0] + suffix)

    def glob(self, pattern: str) -> list["Path"]:
        return [Path(it) for it in glob(join(self, pattern))]

    def rglob(self, pattern: str) -> list["Path"]:
        return self.glob("**/" + pattern)

    def iterdir(self) -> list["Path"]:
        return self.glob("*")

    @property
    def parents(self) -> list["Path"]:
        names = self._text.split("/")
        return reversed([Path("/".join(names[:count]) or "/") for count in range(1, len(names))])

    __truediv__ = joinpath
    absolute = resolve
    as_posix = __str__
    exists, is_dir, is_file = exists, isdir, isfile
    parent = property(lambda self: Path(dirname(self)))
    name = property(basename)
    stem = property(lambda self: splitext(basename(self))[0])
    suffix = property(lambda self: splitext(self)[1])
    parts = property(lambda self: tuple(self._text.split("/")))


PurePath = PurePosixPath = Path
