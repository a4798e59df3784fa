"""Django REST framework's views and routers, with the packages that extend them."""

from collections import namedtuple
from typing import Any

from _assay import defined, functions, here, is_given, made
from _assay.views import VERBS, class_view, verbs_of
from django.urls import Included, path, re_path
from django.views import View


def _answer(*arguments: Any, **named: Any) -> None:
    pass


def _kind(name: str, bases: Any, methods: str = "") -> Any:
    globals()[name] = cls = type(name, bases, {method: _answer for method in methods.split()})
    return cls


APIView = _kind("APIView", (View,))
GenericAPIView = _kind("GenericAPIView", (APIView,))
_LIST = _kind("ListModelMixin", (), "list")
_CREATE = _kind("CreateModelMixin", (), "create")
_RETRIEVE = _kind("RetrieveModelMixin", (), "retrieve")
_UPDATE = _kind("UpdateModelMixin", (), "update partial_update")
_DESTROY = _kind("DestroyModelMixin", (), "destroy")
_kind("ListAPIView", (_LIST, GenericAPIView), "get")
_kind("CreateAPIView", (_CREATE, GenericAPIView), "post")
_kind("RetrieveAPIView", (_RETRIEVE, GenericAPIView), "get")
_kind("UpdateAPIView", (_UPDATE, GenericAPIView), "put patch")
_kind("DestroyAPIView", (_DESTROY, GenericAPIView), "delete")
_kind("ListCreateAPIView", (_LIST, _CREATE, GenericAPIView), "get post")
_kind("RetrieveUpdateAPIView", (_RETRIEVE, _UPDATE, GenericAPIView), "get put patch")
_kind("RetrieveDestroyAPIView", (_RETRIEVE, _DESTROY, GenericAPIView), "get delete")
_kind(
    "RetrieveUpdateDestroyAPIView",
    (_RETRIEVE, _UPDATE, _DESTROY, GenericAPIView),
    "get put patch delete",
)
APIRootView = _kind("APIRootView", (APIView,), "get")
obtain_auth_token = _kind("ObtainAuthToken", (APIView,), "post").as_view()
for _name in "ViewBase ObtainPairView RefreshView VerifyView BlacklistView ObtainSlidingView RefreshSlidingView".split():
    _kind("Token" + _name, (GenericAPIView,), "post")
for _name in "API JSONAPI YAMLAPI Swagger SwaggerSplit Redoc".split():
    _kind(f"Spectacular{_name}View", (APIView,), "get")


def _viewset_view(cls: Any, actions: Any = None, **options: Any) -> Any:
    allowed = options.get("http_method_names", defined(cls, "http_method_names", VERBS))
    # A verb that is not mapped still reaches a method of its own name.
    own = [
        verb for verb in allowed if not is_given(defined(defined(cls, verb, None), "mapping", None))
    ]
    return class_view(
        cls,
        {**verbs_of(cls, own), **{verb: name for verb, name in actions.items() if verb in allowed}},
    )


def _extra_actions(cls: Any) -> Any:
    methods = [getattr(cls, name) for name in sorted(functions(cls))]
    return [method for method in methods if is_given(defined(method, "mapping", None))]


class ViewSetMixin:
    as_view = classmethod(_viewset_view)
    get_extra_actions = classmethod(_extra_actions)


_kind("ViewSet", (ViewSetMixin, APIView))
GenericViewSet = _kind("GenericViewSet", (ViewSetMixin, GenericAPIView))
_kind("ReadOnlyModelViewSet", (_RETRIEVE, _LIST, GenericViewSet))
_kind("ModelViewSet", (_CREATE, _RETRIEVE, _UPDATE, _DESTROY, _LIST, GenericViewSet))


def api_view(http_method_names: Any = ("GET",)) -> Any:
    def decorate(function: Any) -> Any:
        view = class_view(None, {verb.lower(): "" for verb in http_method_names}, function.__name__)
        view.__wrapped__ = function
        return view

    return decorate


class MethodMapper(dict):
    def __getattr__(self, verb: str) -> Any:
        def decorate(function: Any) -> Any:
            self[verb] = function.__name__
            return function

        return decorate

    def get(self, function: Any) -> Any:
        return self.__getattr__("get")(function)


def action(
    methods: Any = None,
    detail: Any = None,
    url_path: Any = None,
    url_name: Any = None,
    **kwargs: Any,
) -> Any:
    def decorate(function: Any) -> Any:
        name = function.__name__
        function.mapping = MethodMapper(
            {verb.lower(): name for verb in (methods if is_given(methods) else ["get"])}
        )
        function.detail, function.kwargs = detail, kwargs
        function.url_path = url_path if is_given(url_path) and url_path != "" else name
        function.url_name = url_name if is_given(url_name) else name.replace("_", "-")
        return function

    return decorate


def detail_route(methods: Any = None, **kwargs: Any) -> Any:
    return action(methods, True, **kwargs)


def list_route(methods: Any = None, **kwargs: Any) -> Any:
    return action(methods, False, **kwargs)


def format_suffix_patterns(urlpatterns: Any, *options: Any, **named: Any) -> Any:
    return urlpatterns


Route = namedtuple("Route", "url mapping name detail initkwargs")
DynamicRoute = namedtuple("DynamicRoute", "url name detail initkwargs")

# Where each viewset was registered under a prefix. Apps copy the registry of one router to another.
_places: dict[Any, Any] = {}


class BaseRouter:
    def __init__(self) -> None:
        self.registry: list[Any] = []
        self._at = here(None)
        made(self)

    def register(
        self, prefix: str, viewset: Any, basename: Any = None, base_name: Any = None
    ) -> None:
        _places[prefix, viewset] = here(prefix)
        self.registry.append((prefix, viewset, basename if is_given(basename) else base_name))

    @property
    def urls(self) -> Any:
        self._is_read = True
        return self.get_urls()


class SimpleRouter(BaseRouter):
    routes = [
        Route(
            "^{prefix}{trailing_slash}$",
            {"get": "list", "post": "create"},
            "{basename}-list",
            False,
            {},
        ),
        DynamicRoute("^{prefix}/{url_path}{trailing_slash}$", "{basename}-{url_name}", False, {}),
        Route(
            "^{prefix}/{lookup}{trailing_slash}$",
            {"get": "retrieve", "put": "update", "patch": "partial_update", "delete": "destroy"},
            "{basename}-detail",
            True,
            {},
        ),
        DynamicRoute(
            "^{prefix}/{lookup}/{url_path}{trailing_slash}$", "{basename}-{url_name}", True, {}
        ),
    ]
    _outer = ""

    def __init__(
        self, trailing_slash: Any = True, use_regex_path: bool = True, **options: Any
    ) -> None:
        self.trailing_slash = "/" if trailing_slash else ""
        self._use_regex = use_regex_path
        super().__init__()

    def get_routes(self, viewset: Any) -> Any:
        actions = _extra_actions(viewset)
        for route in self.routes:
            if isinstance(route, Route):
                yield route
                continue
            for it in actions:
                if bool(it.detail) == bool(route.detail):
                    url = route.url.replace(
                        "{url_path}", it.url_path.replace("{", "{{").replace("}", "}}")
                    )
                    yield Route(
                        url,
                        it.mapping,
                        route.name.replace("{url_name}", it.url_name),
                        route.detail,
                        it.kwargs,
                    )

    def get_method_map(self, viewset: Any, method_map: Any) -> Any:
        return {
            verb: name
            for verb, name in method_map.items()
            if is_given(defined(viewset, name, None))
        }

    def get_lookup_regex(self, viewset: Any, lookup_prefix: str = "") -> str:
        name = defined(viewset, "lookup_url_kwarg", None)
        name = lookup_prefix + (name if is_given(name) else defined(viewset, "lookup_field", "pk"))
        if self._use_regex:
            return f"(?P<{name}>{defined(viewset, 'lookup_value_regex', '[^/.]+')})"
        return f"<{defined(viewset, 'lookup_value_converter', defined(viewset, 'lookup_value_regex', 'str'))}:{name}>"

    def get_urls(self) -> Any:
        for prefix, viewset, basename in self.registry:
            lookup, at = self.get_lookup_regex(viewset), _places.get((prefix, viewset))
            if not is_given(defined(viewset, "get_extra_actions", None)):
                # It is, or it extends, a viewset of a package.
                yield self._pattern(f"^{self._outer}{prefix}/", Included(viewset, None), None, at)
            for route in self.get_routes(viewset):
                mapping = self.get_method_map(viewset, route.mapping)
                if mapping:
                    url = route.url.format(
                        prefix=self._outer + prefix,
                        lookup=lookup,
                        trailing_slash=self.trailing_slash,
                    )
                    name = route.name.format(basename=basename) if is_given(basename) else None
                    view = _viewset_view(viewset, mapping, **route.initkwargs)
                    yield self._pattern(
                        url.replace("^/", "^", 1) if prefix == "" else url, view, name, at
                    )

    def _pattern(self, url: str, view: Any, name: Any, at: Any) -> Any:
        if self._use_regex:
            return re_path(url, view, name=name, _at=at)
        return path(url.removeprefix("^").removesuffix("$"), view, name=name, _at=at)


class DefaultRouter(SimpleRouter):
    include_root_view = True
    APIRootView = APIRootView

    def get_urls(self) -> Any:
        urls = super().get_urls()
        if self.include_root_view:
            root = path("", APIRootView.as_view(), name="api-root", _at=self._at)
            root.package = "rest_framework"
            urls.append(root)
        return urls


class NestedMixin:
    def __init__(
        self,
        parent_router: Any,
        parent_prefix: str,
        *options: Any,
        lookup: Any = None,
        **named: Any,
    ) -> None:
        super().__init__(*options, **named)
        self.nest_count = defined(parent_router, "nest_count", 0) + 1
        name = lookup if is_given(lookup) else f"nested_{self.nest_count}"
        if "trailing_slash" not in named:
            self.trailing_slash = parent_router.trailing_slash
        for prefix, viewset, _ in parent_router.registry:
            if prefix == parent_prefix:
                outer = f"{parent_prefix}/{parent_router.get_lookup_regex(viewset, name + '_')}/"
                self._outer = parent_router._outer + outer.lstrip("/")


_kind("NestedSimpleRouter", (NestedMixin, SimpleRouter))
_kind("NestedDefaultRouter", (NestedMixin, DefaultRouter))
