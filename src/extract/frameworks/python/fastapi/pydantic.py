"""Pydantic's models, as far as they hold an app's settings."""

from typing import Any

from _assay import defined, environment, fields, is_given, missing


def Field(default: Any = ..., *, default_factory: Any = None, **options: Any) -> Any:
    return default_factory() if is_given(default_factory) else default


def SettingsConfigDict(**options: Any) -> Any:
    return options


class BaseModel:
    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)


class BaseSettings:
    def __init__(self, **values: Any) -> None:
        prefix = defined(defined(self, "Config", None), "env_prefix", "")
        prefix = defined(self, "model_config", {}).get("env_prefix", prefix)
        for name in fields(type(self)):
            default = values.get(name, defined(self, name, missing()))
            setattr(self, name, environment(f"{prefix}{name}".upper(), default))
