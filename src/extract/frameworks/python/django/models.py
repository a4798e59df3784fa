"""The names that Django gives a model, from which apps build URLs."""

from typing import Any

from _assay import declares, defined


class Options:
    def __init__(self, model: Any) -> None:
        meta = model.Meta if declares(model, "Meta") else None
        self.abstract = declares(meta, "abstract") and meta.abstract
        self.app_label = defined(
            meta, "app_label", model.__module__.partition(".models")[0].rpartition(".")[2]
        )
        self.object_name = model.__name__
        self.model_name = model.__name__.lower()
        self.label_lower = f"{self.app_label}.{self.model_name}"


class Model:
    def __init_subclass__(cls, **options: Any) -> None:
        cls._meta = Options(cls)
