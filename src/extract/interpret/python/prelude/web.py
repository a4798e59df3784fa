"""URLs, verbs and the escaping of patterns."""

from collections import namedtuple
from typing import Any

SplitResult = namedtuple("SplitResult", "scheme netloc path")


def urlsplit(url: Any) -> Any:
    scheme, mark, rest = url.partition("://")
    if not mark:
        return SplitResult("", "", url)
    host, slash, path = rest.partition("/")
    return SplitResult(scheme, host, slash + path)


urlparse = urlsplit


def urljoin(base: str, url: str) -> str:
    if url.startswith("/"):
        return base.removesuffix(urlsplit(base).path) + url
    folder, slash, _ = base.rpartition("/")
    return folder + slash + url


def escape(text: str) -> str:
    for special in "\\.^$*+?()[]{}|":
        text = text.replace(special, "\\" + special)
    return text


class HTTPMethod:
    GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS = "GET POST PUT PATCH DELETE HEAD OPTIONS".split()
