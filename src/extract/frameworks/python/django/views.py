"""The verbs that the views of Django, and of well-known packages for it, answer."""

from typing import Any

from _assay import defined
from _assay.views import VERBS, class_view, verbs_of


def _answer(*arguments: Any, **named: Any) -> None:
    pass


class View:
    http_method_names = VERBS

    @classmethod
    def as_view(cls, *arguments: Any, **options: Any) -> Any:
        return as_view(cls, **options)


def as_view(cls: Any, *arguments: Any, **options: Any) -> Any:
    """Also for a class whose bases are all outside the tree."""
    verbs = verbs_of(
        cls, options.get("http_method_names", defined(cls, "http_method_names", VERBS))
    )
    if defined(cls, "_takes_any", False):
        verbs = {"*": "get"}
    elif not verbs and callable(defined(cls, "dispatch", None)):
        verbs = {"*": "dispatch"}
    return class_view(cls, verbs)


class RedirectView(View):
    _takes_any = True


class TemplateView(View):
    get = _answer


class BaseListView(View):
    get = _answer


class BaseDetailView(View):
    get = _answer


class ProcessFormView(View):
    get = post = put = _answer


class DeletionMixin:
    delete = post = _answer


class BaseDeleteView(DeletionMixin, BaseDetailView):
    pass


class LogoutView(View):
    post = _answer


def _kinds_of(base: Any, names: str) -> None:
    for name in names.split():
        globals()[name] = type(name, (base,), {})


_kinds_of(BaseDeleteView, "DeleteView")
_kinds_of(BaseDetailView, "DetailView DateDetailView JavaScriptCatalog JSONCatalog")
_kinds_of(
    BaseListView, "ListView ArchiveIndexView YearArchiveView MonthArchiveView WeekArchiveView"
)
_kinds_of(BaseListView, "DayArchiveView TodayArchiveView FilterView BaseFilterView SingleTableView")
_kinds_of(
    ProcessFormView, "FormView CreateView UpdateView BaseFormView BaseCreateView BaseUpdateView"
)
_kinds_of(
    ProcessFormView, "LoginView PasswordChangeView PasswordResetView PasswordResetConfirmView"
)
_kinds_of(TemplateView, "PasswordChangeDoneView PasswordResetDoneView PasswordResetCompleteView")

serve = set_language = sitemap = logout_then_login = _answer
