"""Django's settings and installed apps, and its way from those to the root of the URLs."""

from typing import Any

from _assay import defined, environment, is_given, is_known, load, missing


class _Defaults:
    DEBUG = False
    APPEND_SLASH = True
    MEDIA_URL = ""
    STATIC_URL = None
    FORCE_SCRIPT_NAME = None
    LOGIN_URL = "/accounts/login/"
    INSTALLED_APPS: list[str] = []
    MIDDLEWARE: list[str] = []


class _Settings:
    _source: Any = None

    def __getattr__(self, name: str) -> Any:
        return environment(name, defined(self._source, name, defined(_Defaults, name, missing())))

    def configure(self, *defaults: Any, **values: Any) -> None:
        self._source = type("Settings", (), values)


settings = _Settings()


class AppConfig:
    name: Any = None
    label: Any = property(lambda self: self.name.rpartition(".")[2])

    def ready(self) -> None:
        pass

    def get_models(self) -> Any:
        module = load(self.name + ".models")
        for name in dir(module):
            model = getattr(module, name)
            meta = (
                getattr(model, "_meta", None)
                if is_known(model) and isinstance(model, type)
                else None
            )
            if is_given(meta) and meta.app_label == self.label and not meta.abstract:
                yield model


class _Apps:
    configs: dict[str, AppConfig] = {}

    def is_installed(self, name: str) -> bool:
        return name in settings.INSTALLED_APPS or name in [it.name for it in self.configs.values()]

    def get_app_configs(self) -> Any:
        return self.configs.values()

    def get_app_config(self, label: str) -> AppConfig:
        return self.configs[label]


apps = _Apps()


def _config_of(entry: str) -> Any:
    """None for an app that is not in the tree."""
    module, _, name = entry.rpartition(".")
    if not is_known(load(entry.partition(".")[0])):
        return None
    if name != name.lower():
        return getattr(load(module), name)()
    module = load(entry + ".apps")
    for name in dir(module):
        if defined(defined(module, name, None), "name", None) == entry:
            return getattr(module, name)()
    config = AppConfig()
    config.name = entry
    return config


class Project:
    """The settings are in a module, or in its last class that names the root."""

    def __init__(self, module: Any) -> None:
        if is_given(defined(module, "ROOT_URLCONF", None)):
            settings._source = module
        elif module is not None:
            for source in vars(module).values():
                if is_given(defined(source, "ROOT_URLCONF", None)):
                    settings._source = source
        self.root_name = settings.ROOT_URLCONF
        self.appends_slash = defined(settings._source, "APPEND_SLASH", True)

    def start(self) -> Any:
        for entry in settings.INSTALLED_APPS:
            config = _config_of(entry) if is_known(entry) else None
            if is_given(config) and is_known(config):
                apps.configs[config.label] = config
        for config in apps.configs.values():
            config.ready()

    def _trailing_slash(self) -> str:
        return "appended for get" if self.appends_slash else "strict"

    def _converters(self) -> Any:
        return load("django.urls").converters_by_name
