import io
from datetime import UTC, date, datetime

import pytest
from django.urls import reverse

from conversations.accounts import time_zones
from conversations.finance.dates import parse_date
from conversations.finance.spelling import Unclear
from conversations.models import Profile
from conversations.services import memory, transfer
from tests.api.conftest import api_for

FRIDAY = date(2026, 3, 6)


@pytest.mark.parametrize(
    ("day", "texts"),
    [
        ("2026-03-05", ["Yesterday", "昨天", "1 day ago", "on Thu", "周四"]),
        ("2026-02-27", ["last Friday", "上周五", "27/02/2026", "2/27", "2026年2月27日"]),
        ("2026-03-03", ["3 March", "March 3rd, 2026", "the 3rd of Mar.", "03/03/2026"]),
        ("2025-12-30", ["30 December", "２０２５-１２-３０"]),
    ],
)
def test_dates_are_read_as_said(day, texts):
    assert {str(parse_date(text, FRIDAY)) for text in texts} == {day}


def test_an_ambiguous_date_asks():
    with pytest.raises(Unclear, match="2026-01-02 or 2026-02-01"):
        parse_date("01/02/2026", FRIDAY)


@pytest.mark.parametrize("text", ["soon", "30 February", "2026-13-01", "9" * 5000])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(Unclear, match="not a date"):
        parse_date(text, FRIDAY)


def test_the_browser_suggests_a_zone_and_the_user_chooses(client, user, conversation, monkeypatch):
    client.force_login(user)
    for zone in ["Nowhere", "Asia/Shanghai", "Europe/Paris"]:
        client.post(
            reverse("send", args=[conversation.pk]), {"text": "Hi"}, headers={"Time-Zone": zone}
        )
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2026, 3, 5, 20, tzinfo=UTC))
    assert Profile.of(user.pk).today() == FRIDAY
    client.post(reverse("time_zone"), {"zone": "America/Lima"})
    assert Profile.of(user.pk).time_zone == "America/Lima"


def test_the_api_takes_a_zone_from_a_header(user):
    api = api_for(user)
    assert api.call("GET", "/claims", **{"Time-Zone": "Asia/Tokyo"}).status_code == 200
    assert api.call("GET", "/claims", **{"Time-Zone": "Tokyo"}).status_code == 422
    assert Profile.of(user.pk).time_zone == "Asia/Tokyo"


def test_having_a_zone_is_not_a_choice_about_memory(user, outsider):
    time_zones.suggest(user, "Asia/Tokyo")
    memory.set_remembers(outsider, True)
    for each in [user, outsider]:
        transfer.import_file(each, io.BytesIO(b'{"remembers": false, "conversations": []}'))
    assert [Profile.of(each.pk).remembers for each in [user, outsider]] == [False, True]
