"""Views that are classes, in any framework."""

from typing import Any

from _assay import defined, is_given

VERBS = ["get", "post", "put", "patch", "delete", "head", "options", "trace"]


def verbs_of(cls: Any, allowed: Any = VERBS) -> dict[str, str]:
    return {verb: verb for verb in VERBS if verb in allowed and is_given(defined(cls, verb, None))}


def class_view(cls: Any, verbs: dict[str, str], name: Any = None) -> Any:
    def view() -> None:
        pass

    view.view_class, view.verbs, view.__name__ = cls, verbs, name
    return view
