"""The figures of admin's usage page."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.models import Group, User
from django.core.paginator import Page, Paginator
from django.db.models import Count, F, QuerySet, Sum

from . import allowances
from .models import DailyUse, today

USUAL_PERIOD = timedelta(days=30)
USERS_PER_PAGE = 50
SUMS = {
    "prompts": Sum("prompt_tokens", default=0),
    "replies": Sum("reply_tokens", default=0),
    "total": Sum(F("prompt_tokens") + F("reply_tokens"), default=0),
}
MOST_FIRST = [F("total").desc(), F("name").asc()]


class Selection(forms.Form):
    since = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", widget=forms.DateInput({"type": "date"}))
    group = forms.ModelChoiceField(
        Group.objects.order_by("name"), required=False, empty_label="All"
    )
    user = forms.CharField(label="Username", required=False, max_length=150)

    @classmethod
    def of(cls, query: dict[str, Any]) -> "Selection":
        usual = {"since": today() - USUAL_PERIOD + timedelta(days=1), "until": today()}
        return cls(usual | {name: value for name, value in query.items() if value})

    def clean_user(self) -> str:
        name: str = self.cleaned_data["user"]
        if name and not User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError("There is no user of that name.")
        return name

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "The period ends before it begins.")

    def users(self) -> QuerySet[User]:
        users = User.objects.all()
        if group := self.cleaned_data["group"]:
            users = users.filter(groups=group)
        if name := self.cleaned_data["user"]:
            users = users.filter(username__iexact=name)
        return users

    def use(self) -> QuerySet[DailyUse]:
        period = self.cleaned_data["since"], self.cleaned_data["until"]
        return DailyUse.objects.filter(day__range=period, user__in=self.users())


def figures(selection: Selection, page: str | None) -> dict[str, Any]:
    use = selection.use()
    return {
        "total": use.aggregate(**SUMS),
        "users": _by_user(use, page),
        "groups": _by_group(use),
        "days": use.values("day").annotate(**SUMS).order_by("-day"),
    }


def _by_user(use: QuerySet[DailyUse], number: str | None) -> Page:
    rows: Any = use.values("user", name=F("user__username")).annotate(**SUMS).order_by(*MOST_FIRST)
    page: Page[Any] = Paginator(rows, USERS_PER_PAGE).get_page(number)
    ids = [row["user"] for row in page]
    allowed = allowances.of_each(ids)
    used = {row.user_id: row.tokens for row in DailyUse.objects.filter(user__in=ids, day=today())}
    for row in page:
        row.update(allowance=allowed[row["user"]], today=used.get(row["user"], 0))
    return page


def _by_group(use: QuerySet[DailyUse]) -> Iterable[Any]:
    """By who is in each now. Those in none make a row without a name."""
    groups = use.values(
        group=F("user__groups"),
        name=F("user__groups__name"),
        allowance=F("user__groups__token_allowance__tokens"),
    )
    return groups.annotate(users=Count("user", distinct=True), **SUMS).order_by(*MOST_FIRST)
