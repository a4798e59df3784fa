"""Flask's app, blueprints, config and class-based views."""

from importlib import import_module
from typing import Any

from _assay import (
    defined,
    environment,
    here,
    is_given,
    is_known,
    load,
    missing,
    mount,
    new_router,
    route,
)
from _assay.views import class_view, verbs_of

current_app: Any = ...


def import_string(import_name: str, silent: bool = False) -> Any:
    name = import_name.replace(":", ".")
    module, _, last = name.rpartition(".")
    return getattr(import_module(module), last) if module else import_module(name)


class Config(dict):
    """Each key may also be set by a file or the environment of an install."""

    def __getitem__(self, key: str) -> Any:
        return self.get(key, missing())

    def get(self, key: str, default: Any = None) -> Any:
        return environment(key, super().get(key, default))

    def __contains__(self, key: str) -> bool:
        return environment(key, super().__contains__(key))

    def from_object(self, source: Any) -> None:
        source = import_string(source) if isinstance(source, str) else source
        for key in dir(source):
            if is_known(key) and key.isupper():
                self[key] = getattr(source, key)

    def from_mapping(self, *mappings: Any, **values: Any) -> None:
        self.update(*mappings, **values)

    def from_pyfile(self, filename: Any, silent: bool = False) -> None:
        if is_known(filename):
            self.from_object(load("." + str(filename).rpartition("/")[2].removesuffix(".py")))


def _verb(method: str) -> Any:
    return lambda self, rule, **options: self.route(rule, methods=[method], **options)


class Scaffold:
    def route(self, rule: str, **options: Any) -> Any:
        def decorate(function: Any) -> Any:
            self.add_url_rule(rule, options.pop("endpoint", None), function, **options)
            return function

        return decorate

    def add_url_rule(
        self, rule: str, endpoint: Any = None, view_func: Any = None, *rest: Any, **options: Any
    ) -> None:
        if options.get("build_only") or options.get("websocket"):
            return
        methods = options.get("methods")
        if not is_given(methods):
            methods = defined(view_func, "methods", None)
        route(
            self._router,
            rule,
            view_func,
            at=options.get("_at", here(rule)),
            methods=methods,
            name=endpoint if is_given(endpoint) else view_func.__name__,
            host=_host(options.get("subdomain"), options.get("host")),
            is_loose=options.get("strict_slashes") is False,
        )

    def register_blueprint(self, blueprint: Any, **options: Any) -> None:
        def option(name: str) -> Any:
            return options[name] if is_given(options.get(name)) else defined(blueprint, name, None)

        prefix = option("url_prefix")
        name, host = f"{option('name')}.", _host(option("subdomain"), None)
        mount(self._router, prefix if is_given(prefix) else "", blueprint, name=name, host=host)
        for callback in defined(blueprint, "deferred_functions", []):
            callback(BlueprintSetupState(blueprint, self, options))

    def _serve_files(self, url_path: Any, folder: Any) -> None:
        if is_given(folder):
            url_path = (
                url_path if is_given(url_path) else "/" + str(folder).rstrip("/").rpartition("/")[2]
            )
            if is_known(url_path) and url_path != "":
                route(
                    self._router,
                    url_path + "/<path:filename>",
                    None,
                    methods=["GET"],
                    package="flask",
                )

    get, post, put, patch, delete = map(_verb, ["GET", "POST", "PUT", "PATCH", "DELETE"])


def _host(subdomain: Any, host: Any) -> Any:
    return f"{subdomain}.<path:server>" if is_given(subdomain) and subdomain != "" else host


class Map:
    strict_slashes = True

    def __init__(self) -> None:
        self.converters: dict[str, Any] = {}


class Flask(Scaffold):
    config_class = Config
    debug = property(lambda self: self.config["DEBUG"])
    testing = property(lambda self: self.config["TESTING"])

    def __init__(
        self,
        import_name: str = "",
        static_url_path: Any = None,
        static_folder: Any = "static",
        *rest: Any,
        **options: Any,
    ) -> None:
        global current_app
        current_app = self
        self._router = new_router("flask", self)
        self.name = self.import_name = import_name
        self.config = Config(DEBUG=False, TESTING=False, APPLICATION_ROOT="/", SERVER_NAME=None)
        self.url_map, self.extensions, self.wsgi_app = Map(), {}, self
        self._serve_files(static_url_path, static_folder)

    def _trailing_slash(self) -> str:
        return "appended" if self.url_map.strict_slashes else "redirected"

    def _converters(self) -> Any:
        return {name: converter.regex for name, converter in self.url_map.converters.items()}


class Blueprint(Scaffold):
    def __init__(
        self,
        name: str,
        import_name: str = "",
        static_folder: Any = None,
        static_url_path: Any = None,
        template_folder: Any = None,
        url_prefix: Any = None,
        subdomain: Any = None,
        *rest: Any,
        **options: Any,
    ) -> None:
        self._router = new_router("flask")
        self.name, self.import_name, self.url_prefix, self.subdomain = (
            name,
            import_name,
            url_prefix,
            subdomain,
        )
        self.deferred_functions: list[Any] = []
        self._serve_files(static_url_path, static_folder)

    def record(self, func: Any) -> None:
        self.deferred_functions.append(func)

    record_once = record


class BlueprintSetupState:
    def __init__(self, blueprint: Blueprint, app: Any, options: Any) -> None:
        self.blueprint, self.app, self.options, self.add_url_rule = (
            blueprint,
            app,
            options,
            blueprint.add_url_rule,
        )


class DispatcherMiddleware:
    def __init__(self, app: Any, mounts: Any = None) -> None:
        is_own = is_given(defined(app, "_router", None))
        self._router = app._router if is_own else new_router("flask", current_app)
        for prefix, child in (mounts or {}).items():
            mount(self._router, prefix, child)


class BaseConverter:
    regex = "[^/]+"


class PathConverter(BaseConverter):
    regex = "[^/].*?"


class View:
    methods: Any = None

    @classmethod
    def as_view(cls, name: str = "", *values: Any, **named: Any) -> Any:
        by_verb = issubclass(cls, MethodView)
        view = class_view(cls, verbs_of(cls) if by_verb else {"*": "dispatch_request"}, name)
        view.methods = cls.methods if is_given(cls.methods) or by_verb else ["GET"]
        return view


class MethodView(View):
    pass
