"""Django's URL patterns. They are only built here; walk.rs reads them."""

from importlib import import_module
from typing import Any

from _assay import defined, here, is_given, is_known, load, made

converters_by_name: dict[str, str] = {}


class URLPattern:
    def __init__(self, route: Any, view: Any, name: Any, is_regex: bool, at: Any) -> None:
        self.route, self.callback, self.name, self.is_regex = route, view, name, is_regex
        self.at = at if is_given(at) else here(route)
        made(self)


class Included:
    def __init__(self, patterns: Any, namespace: Any) -> None:
        self.included, self.namespace = patterns, namespace


def _target(view: Any) -> Any:
    """What `include` gives in Django is a tuple, which apps also write out."""
    if is_known(view) and isinstance(view, (tuple, list)):
        return Included(view[0], view[2])
    return view


def path(
    route: Any, view: Any, kwargs: Any = None, name: Any = None, _at: Any = None
) -> URLPattern:
    return URLPattern(route, _target(view), name, False, _at)


def re_path(
    route: Any, view: Any, kwargs: Any = None, name: Any = None, _at: Any = None
) -> URLPattern:
    return URLPattern(route, _target(view), name, True, _at)


def url(regex: Any, view: Any, kwargs: Any = None, name: Any = None) -> URLPattern:
    return re_path(regex, view, kwargs, name)


def include(arg: Any, namespace: Any = None, app_name: Any = None) -> Included:
    if is_known(arg) and isinstance(arg, tuple) and isinstance(arg[-1], (str, type(None))):
        arg, app_name = arg[0], arg[1]
    if is_known(arg) and isinstance(arg, str):
        arg = import_module(arg)
    return Included(arg, namespace if is_given(namespace) else defined(arg, "app_name", app_name))


def register_converter(converter: Any, type_name: str) -> None:
    converters_by_name[type_name] = converter.regex


class StringConverter:
    regex = "[^/]+"


class IntConverter:
    regex = "[0-9]+"


class SlugConverter:
    regex = "[-a-zA-Z0-9_]+"


class PathConverter:
    regex = ".+"


def i18n_patterns(*urls: Any, prefix_default_language: bool = True) -> list[URLPattern]:
    language = "(?P<language>[a-z]{2,3}(?:-[A-Za-z0-9]+)*)/"
    prefix = language if prefix_default_language else ""
    return [re_path(prefix, Included(list(urls), None))]


def static(prefix: str, view: Any = None, **kwargs: Any) -> list[URLPattern]:
    return [path(prefix.lstrip("/"), include("django.views.static"))]


def staticfiles_urlpatterns(prefix: Any = None) -> list[URLPattern]:
    return []


def import_string(dotted_path: str) -> Any:
    module, _, name = dotted_path.rpartition(".")
    return getattr(import_module(module), name)


def module_has_submodule(package: Any, module_name: str) -> bool:
    return load(f"{package.__name__}.{module_name}") is not None


def gettext(message: str) -> str:
    """A translated path is listed in the language that it is written in."""
    return message


def pgettext(context: str, message: str) -> str:
    return message


def format_lazy(template: str, *values: Any, **named: Any) -> str:
    return template.format(*values, **named)


gettext_lazy = ugettext_lazy = gettext
pgettext_lazy = pgettext
classonlymethod = classmethod
cached_property = load("functools").cached_property
