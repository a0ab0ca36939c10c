from django.shortcuts import render
from django.urls import path

from .models import Tally


def index(request):
    tallies = Tally.objects.filter(conversation__owner=request.user)
    return render(request, "toy/parts.html#page", {"tallies": tallies})


urlpatterns = [path("tallies/", index, name="tallies")]
