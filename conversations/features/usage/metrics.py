"""The queue and the totals, as Prometheus reads them. Loaded by the first scrape."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate

from django.db.models import Count, Min, Q
from django.http import HttpResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from conversations.llm.errors import Misconfigured, ModelError
from conversations.models import Message
from conversations.replies import lifecycle, spending

from .counting import FIRST_TOKEN_BOUNDS
from .models import Counter

Status = Message.Status

OUTCOMES = [Status.DONE.value, Status.STOPPED.value, Status.FAILED.value]
CAUSES = [
    *(error.code for error in ModelError.__subclasses__() + Misconfigured.__subclasses__()),
    "internal",
    spending.INTERRUPTED,
    lifecycle.REFUSED,
]


def response() -> HttpResponse:
    return HttpResponse(generate_latest(Stored()), CONTENT_TYPE_PLAIN_0_0_4)


class Stored:
    def collect(self) -> Iterator[Metric]:
        yield from _queue()
        totals: dict[str, dict[str, int]] = defaultdict(dict)
        for name, value in Counter.objects.values_list("name", "value"):
            family, _, label = name.partition(":")
            totals[family][label] = value
        yield _first_token(totals["first_token"])
        for family, text, label, expected in [
            ("replies", "Replies that have ended.", "outcome", OUTCOMES),
            ("failures", "Replies that have failed.", "cause", CAUSES),
            ("tokens", "Tokens of the model calls for replies.", "kind", ["prompt", "reply"]),
        ]:
            counter = CounterMetricFamily(f"advisor_{family}", text, labels=[label])
            # Zeros too, as Prometheus sees no increase in a series' first value.
            for each in sorted({*expected, *totals[family]}):
                counter.add_metric([each], totals[family].get(each, 0))
            yield counter


def _queue() -> Iterator[Metric]:
    queued = Q(status=Status.QUEUED)
    now = Message.objects.unfinished().aggregate(
        depth=Count("pk", filter=queued),
        oldest=Min("created_at", filter=queued),
        writing=Count("pk", filter=~queued),
    )
    wait = max((timezone.now() - now["oldest"]).total_seconds(), 0) if now["oldest"] else 0
    yield GaugeMetricFamily("advisor_queue_depth", "Replies waiting for a worker.", now["depth"])
    yield GaugeMetricFamily(
        "advisor_queue_oldest_wait_seconds", "How long the oldest of them has waited.", wait
    )
    yield GaugeMetricFamily("advisor_replies_in_progress", "Replies being written.", now["writing"])


def _first_token(totals: Mapping[str, int]) -> Metric:
    counts = accumulate(totals.get(bound, 0) for bound in FIRST_TOKEN_BOUNDS)
    return HistogramMetricFamily(
        "advisor_first_token_seconds",
        "From a worker taking a reply to its first token.",
        buckets=list(zip(FIRST_TOKEN_BOUNDS, counts, strict=True)),
        sum_value=totals.get("microseconds", 0) / 1_000_000,
    )
