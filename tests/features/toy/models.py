from django.db import models

from conversations.models import Card


class Tally(Card):
    thing = models.CharField(max_length=40)

    def __str__(self):
        return self.thing
