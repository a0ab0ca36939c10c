"""What one process has learnt and the others need to know."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.db import models
from django.utils import timezone

from conversations.llm import stand_ins


class ModelStatus(models.Model):
    """Whether a model that the settings or an assistant ask for is there yet."""

    # Whoever prepares a model saves its row more often than this, so an older one was abandoned.
    PREPARATION_LEASE = timedelta(seconds=60)

    class State(models.TextChoices):
        PREPARING = "preparing"
        READY = "ready"
        UNAVAILABLE = "unavailable"

    name = models.CharField(primary_key=True, max_length=200)
    state = models.CharField(max_length=11, choices=State, default=State.READY)
    detail = models.TextField(blank=True, help_text="What is happening, or the cause and remedy.")
    percent = models.PositiveSmallIntegerField(null=True, blank=True)
    starter = models.CharField(
        max_length=200, blank=True, help_text="The small model that stands in for this one."
    )
    context_tokens = models.PositiveIntegerField(null=True, blank=True)
    can_use_tools = models.BooleanField(null=True, blank=True, help_text="Empty until known.")
    is_small = models.BooleanField(default=False, help_text="Too small to choose tools well.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "model statuses"

    @classmethod
    def of(cls, name: str) -> "ModelStatus":
        """A model that nobody has looked at is presumed ready."""
        return cls.objects.filter(name=name).first() or cls(name=name)

    @property
    def serving(self) -> str:
        return self.starter or self.name

    @property
    def starter_is_tiny(self) -> bool:
        return self.starter == stand_ins.TINY

    @property
    def is_preparing(self) -> bool:
        return (
            self.state == self.State.PREPARING
            and self.updated_at > timezone.now() - self.PREPARATION_LEASE
        )


class WorkerHeartbeat(models.Model):
    """When a worker last ran a scheduled task: proof of schedule, broker and worker at once."""

    PATIENCE = timedelta(seconds=15)

    at = models.DateTimeField()

    class Meta:
        db_table = "conversations_pulse"

    @classmethod
    def beat(cls) -> None:
        cls.objects.update_or_create(pk=1, defaults={"at": timezone.now()})

    @classmethod
    def is_recent(cls) -> bool:
        return cls.objects.filter(at__gt=timezone.now() - cls.PATIENCE).exists()


class Lease(models.Model):
    """Lets one worker at a time do a job, and frees the job if that worker dies."""

    name = models.CharField(primary_key=True, max_length=40)
    holder = models.UUIDField(default=uuid4)
    until = models.DateTimeField(default=timezone.now)

    TERM = timedelta(seconds=30)

    @classmethod
    @contextmanager
    def on(cls, name: str) -> Iterator["Lease | None"]:
        """None while another worker has it."""
        cls.objects.get_or_create(name=name)
        lease, now = cls(name=name), timezone.now()
        free = cls.objects.filter(name=name, until__lte=now)
        if not free.update(holder=lease.holder, until=now + cls.TERM):
            yield None
            return
        try:
            yield lease
        finally:
            lease.renew(timedelta(0))

    def renew(self, term: timedelta = TERM) -> bool:
        """False if it ran out and was taken by another."""
        mine = Lease.objects.filter(name=self.name, holder=self.holder)
        return bool(mine.update(until=timezone.now() + term))


class Backoff(models.Model):
    """Background work that has failed, and when to try it again."""

    FIRST_WAIT = timedelta(seconds=10)
    LONGEST_WAIT = timedelta(minutes=10)

    name = models.CharField(primary_key=True, max_length=40)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    retry_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "conversations_setback"

    @classmethod
    def record(cls, name: str) -> int:
        """Wait twice as long as last time. Returns the number of failures in a row."""
        backoff, _ = cls.objects.get_or_create(name=name)
        wait = cls.FIRST_WAIT * 2 ** min(backoff.failures, 10)
        backoff.retry_at = timezone.now() + min(wait, cls.LONGEST_WAIT)
        backoff.failures += 1
        backoff.save()
        return backoff.failures

    @classmethod
    def delays(cls, name: str) -> bool:
        return cls.objects.filter(name=name, retry_at__gt=timezone.now()).exists()

    @classmethod
    def clear(cls, name: str) -> None:
        cls.objects.filter(name=name).delete()
