import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from conversations.models import Assistant, Fact, Profile
from conversations.services import memory

PAGE = reverse("memory")


def test_a_fact_shows_its_quotation_date_source_and_earlier_values(client, tell):
    facts = [tell("rent", "1200"), tell("rent", "<b>1450")]
    response = client.get(PAGE)
    assertContains(response, 'class="fact"', count=1)
    current, earlier = response.text.partition('class="fact"')[2].split("1 earlier value")
    assert "My rent is &lt;b&gt;1450" in current
    assert f"{facts[1].stated_at:%b %Y}" in current
    assert reverse("message", args=[facts[1].source_id]) in current
    assert "My rent is 1200" in earlier


def test_each_assistant_and_user_has_facts_of_their_own(client, user, outsider):
    tax = Assistant.objects.create(slug="tax", name="Tax", system_prompt=".")
    client.post(reverse("add_fact", args=["tax"]), {"subject": "Band", "value": "Hig\x00her"})
    assertContains(client.get(PAGE, {"assistant": tax.slug}), "Higher")
    assertNotContains(client.get(PAGE), "Higher")
    client.force_login(outsider)
    assertNotContains(client.get(PAGE, {"assistant": tax.slug}), "Higher")


@pytest.mark.parametrize("count", [21, 200])
def test_pages_put_pinned_facts_first_in_a_fixed_number_of_queries(
    client, conversation, django_assert_num_queries, count
):
    whose = {"owner": conversation.owner, "assistant": conversation.assistant}
    Fact.objects.bulk_create(
        Fact(subject=f"s{n}", value=value, pinned=n == 0, **whose)
        for n in range(count)
        for value in "ab"
    )
    with django_assert_num_queries(11):
        response = client.get(PAGE)
    assertContains(response, 'class="fact"', count=20)
    assert response.text.index("S0") < response.text.index(f"S{count - 1}")
    assertContains(client.get(PAGE, {"page": 999}), "<bdi>S1</bdi>")


@pytest.mark.parametrize(("value", "cause"), [(" ", "empty"), ("x" * 301, "limit is 300")])
def test_a_bad_value_is_refused_and_the_old_one_stays(client, tell, value, cause):
    url = reverse("edit_fact", args=[tell("rent", "1200").pk])
    assertContains(client.post(url, {"value": value}), cause, status_code=422)
    assert Fact.objects.get().value == "1200"


def test_the_switch_and_forgetting_everything_touch_only_this_user(client, user, outsider, tell):
    theirs = memory.add_fact(outsider, tell("rent", "1200").assistant, "rent", "900")
    client.post(reverse("switch_memory"))
    client.post(reverse("forget_everything"))
    assertContains(client.get(PAGE), "Long-term memory is off")
    assert Profile.of(outsider.pk).remembers
    assert Fact.objects.get() == theirs
