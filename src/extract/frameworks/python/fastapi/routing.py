"""The routers of Starlette and FastAPI."""

from typing import Any

from _assay import defined, here, is_given, is_known, later, mount, new_router, route
from _assay.views import class_view, verbs_of


class HTTPEndpoint:
    pass


class Route:
    def __init__(
        self,
        path: str,
        endpoint: Any,
        *,
        methods: Any = None,
        name: Any = None,
        _at: Any = None,
        **options: Any,
    ) -> None:
        self.path, self.endpoint, self.methods = path, endpoint, methods
        self.name = name if is_given(name) else endpoint.__name__
        self._at = _at if is_given(_at) else here(path)

    def _add_to(self, router: Any, prefix: str = "") -> None:
        view, methods = self.endpoint, self.methods
        if is_known(view) and isinstance(view, type):
            view = class_view(
                view, verbs_of(view) if issubclass(view, HTTPEndpoint) else {"*": "__call__"}
            )
        elif not is_given(methods):
            methods = ["ANY" if is_given(defined(view, "__call__", None)) else "GET"]
        route(router, prefix + self.path, view, at=self._at, methods=methods, name=self.name)


class APIRoute(Route):
    pass


class WebSocketRoute:
    def _add_to(self, router: Any) -> None:
        """It is no route of HTTP."""


class Mount:
    def __init__(
        self, path: str, app: Any = None, routes: Any = None, name: Any = None, **options: Any
    ) -> None:
        self.path, self.name, self._at = path, name, here(path)
        self.app = app if is_given(app) else Router(routes)

    def _add_to(self, router: Any) -> None:
        name = self.name + ":" if is_given(self.name) else None
        mount(router, self.path.rstrip("/"), self.app, at=self._at, name=name)


class Host(Mount):
    def _add_to(self, router: Any) -> None:
        mount(router, "", self.app, at=self._at, host=self.path)


class _Routes:
    """A router's list of routes, which can be added to. As an item of another, it is all of them."""

    def __init__(self, router: Any) -> None:
        self._router = router

    def __iter__(self) -> Any:
        return [self]

    def _add_to(self, router: Any) -> None:
        mount(router, "", self)

    def append(self, item: Any) -> None:
        if is_known(item):
            item._add_to(self._router)
        else:
            mount(self._router, "", item)

    def insert(self, index: int, item: Any) -> None:
        self.append(item)

    def extend(self, items: Any) -> None:
        for item in items:
            self.append(item)


class Router:
    prefix = ""

    def __init__(
        self,
        routes: Any = None,
        redirect_slashes: bool = True,
        *,
        lifespan: Any = None,
        _app: Any = None,
        **options: Any,
    ) -> None:
        self._router = new_router("starlette" if _app is None else _app._framework, _app)
        self.redirect_slashes = redirect_slashes
        self.routes = _Routes(self._router)
        self.routes.extend(routes)
        if is_given(lifespan):
            later(lambda: lifespan(_app))

    def add_route(
        self,
        path: str,
        endpoint: Any = None,
        methods: Any = None,
        name: Any = None,
        *rest: Any,
        **options: Any,
    ) -> None:
        Route(path, options.get("route", endpoint), methods=methods, name=name)._add_to(
            self._router
        )

    def route(self, path: str, methods: Any = None, name: Any = None, **options: Any) -> Any:
        return lambda function: self.add_route(path, function, methods, name) or function

    def mount(self, path: str, app: Any, name: Any = None) -> None:
        Mount(path, app, name=name)._add_to(self._router)

    def host(self, host: str, app: Any, name: Any = None) -> None:
        Host(host, app)._add_to(self._router)

    def add_event_handler(self, event_type: str, func: Any) -> None:
        if event_type == "startup":
            later(func)

    def on_event(self, event_type: str) -> Any:
        return lambda function: self.add_event_handler(event_type, function) or function


def _verb(method: str) -> Any:
    return lambda self, path, **options: self.api_route(path, methods=[method], **options)


class APIRouter(Router):
    def __init__(self, *, prefix: str = "", **options: Any) -> None:
        super().__init__(**options)
        self.prefix = prefix

    def add_api_route(
        self, path: str, endpoint: Any, *, methods: Any = None, name: Any = None, **options: Any
    ) -> None:
        methods = methods if is_given(methods) else ["GET"]
        name = name if is_given(name) else endpoint.__name__
        route(
            self._router,
            f"{self.prefix}{path}",
            endpoint,
            at=here(path),
            methods=methods,
            name=name,
        )

    def api_route(self, path: str, **options: Any) -> Any:
        def decorate(function: Any) -> Any:
            self.add_api_route(path, function, **options)
            return function

        return decorate

    def include_router(self, router: Any, *, prefix: str = "", **options: Any) -> None:
        mount(self._router, f"{self.prefix}{prefix}", router)

    get, post, put, patch, delete, head, options, trace = map(
        _verb, "GET POST PUT PATCH DELETE HEAD OPTIONS TRACE".split()
    )


InferringRouter = APIRouter


def _of_router(name: str) -> Any:
    return lambda self, *values, **named: getattr(self.router, name)(*values, **named)


class Starlette:
    _framework = "starlette"

    def __init__(
        self,
        debug: bool = False,
        routes: Any = None,
        *rest: Any,
        lifespan: Any = None,
        **options: Any,
    ) -> None:
        self.debug, self.state = debug, State()
        self.router = Router(routes, lifespan=lifespan, _app=self)

    def _trailing_slash(self) -> str:
        return "redirected" if self.router.redirect_slashes else "strict"

    def _converters(self) -> Any:
        return _converters

    _router = property(lambda self: self.router._router)
    routes = property(lambda self: self.router.routes)
    add_route, route, mount, host, on_event, add_event_handler = map(
        _of_router, "add_route route mount host on_event add_event_handler".split()
    )


class FastAPI(Starlette):
    _framework = "fastapi"

    def __init__(
        self, *, debug: bool = False, routes: Any = None, lifespan: Any = None, **options: Any
    ) -> None:
        self.debug, self.state = debug, State()
        slashes = options.get("redirect_slashes", True)
        self.router = APIRouter(
            routes=routes, redirect_slashes=slashes, lifespan=lifespan, _app=self
        )
        for name, default in [
            ("openapi_url", "/openapi.json"),
            ("docs_url", "/docs"),
            ("redoc_url", "/redoc"),
        ]:
            path = options.get(name, default)
            setattr(self, name, path)
            if is_given(path) and is_known(path):
                route(self._router, path, None, methods=["GET"], package="fastapi")

    add_api_route, api_route, include_router = map(
        _of_router, ["add_api_route", "api_route", "include_router"]
    )
    get, post, put, patch, delete, head, options, trace = map(
        _of_router, "get post put patch delete head options trace".split()
    )


class State:
    pass


_converters: dict[str, str] = {}


def register_url_convertor(key: str, convertor: Any) -> None:
    _converters[key] = convertor.regex
