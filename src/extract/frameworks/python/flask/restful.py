"""Flask-RESTful."""

from typing import Any

from _assay import here, is_given, mount, new_router
from flask import Scaffold
from flask.views import MethodView


class Resource(MethodView):
    pass


class Api:
    def __init__(self, app: Any = None, prefix: str = "", *rest: Any, **options: Any) -> None:
        self.prefix, self.app = prefix, None
        self._rules = Scaffold()
        self._rules._router = new_router("flask", joins_as_written=True)
        if is_given(app):
            self.init_app(app)

    def init_app(self, app: Any, **options: Any) -> None:
        self.app = app
        mount(app._router, self.prefix, self._rules)

    def add_resource(self, resource: Any, *urls: str, **options: Any) -> None:
        endpoint = options.pop("endpoint", resource.__name__.lower())
        for url in urls:
            self._rules.add_url_rule(
                url, endpoint, resource.as_view(endpoint), _at=here(url), **options
            )

    def resource(self, *urls: str, **options: Any) -> Any:
        return lambda cls: self.add_resource(cls, *urls, **options) or cls
