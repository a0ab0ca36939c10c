import re
from urllib.parse import quote

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from conversations.services.search import snippet
from tests.support.spellings import ALIKE, UNLIKE

TEXTS = [
    'Is "rent" OR (bills) NEAR(by)?',
    "I saved 100% of it",
    "I saved 1000 for rent",
    "我的房租是三千元",
    "Mon Épargne",
    "<script>a_b\\c</script>",
]


@pytest.fixture
def search(client, conversation):
    for turn, text in enumerate(TEXTS):
        conversation.messages.create(turn=turn, role="user", content=text)
    return lambda query, **more: client.get(reverse("search"), {"q": query, **more})


def linked(response):
    return [int(pk) for pk in re.findall(r'href="/m/(\d+)/#', response.text)]


@pytest.mark.parametrize(
    ("query", "turns"),
    [
        ("RENT", [2, 0]),
        (" rent\u3000saved ", [2]),
        ('"rent" OR (', [0]),
        ("NEAR(", [0]),
        ("100%", [1]),
        ("_", [5]),
        ("\\", [5]),
        ("sa\x00ved", [2, 1]),
        ("房租", [3]),
        ("épargne", [4]),
        ("é(", []),
        ("\x00", []),
        ("", []),
    ],
)
def test_every_word_must_occur_as_it_is_written(search, conversation, query, turns):
    assert linked(search(query)) == [conversation.messages.get(turn=turn).pk for turn in turns]


@pytest.mark.parametrize(
    ("one", "other"), [*ALIKE, ("can’t", "can't"), ("McDonald’s", "mcdonalds")]
)
def test_another_spelling_is_found_and_marked_as_written(search, conversation, one, other):
    message = conversation.messages.create(turn=9, role="user")
    for written, query in [(one, other), (other, one)]:
        message.content = f"Straße ﬁ: {written}!"
        message.save()
        response = search(query)
        assert linked(response) == [message.pk]
        assert f'#match={quote(written)}"' in response.text


def test_digits_may_be_grouped_by_spaces():
    assert snippet("1\u202f450 €", ["1450"])[1] == ("1 450", True)


@pytest.mark.parametrize(("written", "query"), UNLIKE)
def test_another_word_or_number_is_not_found(search, conversation, written, query):
    conversation.messages.create(turn=9, role="user", content=written)
    assert linked(search(query)) == []


def test_a_snippet_is_text_with_the_match_marked(search):
    assertContains(search("<SCRIPT a_b"), "<mark>&lt;script</mark>&gt;<mark>a_b</mark>\\c&lt;")


def test_a_snippet_is_the_part_around_the_match():
    before, match, after = snippet(f"{'a' * 500} Rent {'b' * 500}", ["rent"])
    assert match == ("Rent", True)
    assert (before[0], after[0]) == (f"…{'a' * 59} ", f" {'b' * 159}…")


def test_an_outsider_finds_nothing(client, outsider, search):
    client.force_login(outsider)
    assertNotContains(search("saved"), "1000")


def test_a_long_search_is_refused(search):
    assertContains(search("a " * 101), "longer than 200 characters", status_code=422)


def test_results_come_in_pages(search, conversation, fill, django_assert_num_queries):
    fill(conversation, 25)
    with django_assert_num_queries(9):
        first = search("assistant")
    assertContains(first, "?q=assistant&amp;page=2")
    pages = [linked(first), linked(search("assistant", page=2))]
    assert [len(page) for page in pages] == [20, 5]
    assert not set(pages[0]) & set(pages[1])
