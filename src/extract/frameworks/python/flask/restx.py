"""Flask-RESTX, and Flask-RESTPlus before it."""

from typing import Any

import flask_restful
from _assay import is_given, is_known, mount, route

Resource = flask_restful.Resource


class Namespace(flask_restful.Api):
    def __init__(
        self, name: str, description: Any = None, path: Any = None, *rest: Any, **options: Any
    ) -> None:
        super().__init__()
        self.name, self._path = name, path

    @property
    def path(self) -> str:
        return (
            self._path if is_given(self._path) and self._path != "" else "/" + self.name
        ).rstrip("/")

    route = flask_restful.Api.resource


class Api(flask_restful.Api):
    def __init__(self, app: Any = None, *rest: Any, prefix: str = "", **options: Any) -> None:
        self.namespaces: list[Namespace] = []
        super().__init__(app, prefix)
        self.default_namespace = self
        route(self._rules._router, "/swagger.json", None, methods=["GET"], package="flask_restx")

    def add_namespace(self, ns: Any, path: Any = None) -> None:
        if not any(known is ns for known in self.namespaces if is_known(ns)):
            self.namespaces.append(ns)
            mount(
                self._rules._router, path if is_given(path) and path != "" else ns.path, ns._rules
            )

    def namespace(self, *values: Any, **named: Any) -> Namespace:
        ns = Namespace(*values, **named)
        self.add_namespace(ns)
        return ns

    route = flask_restful.Api.resource
