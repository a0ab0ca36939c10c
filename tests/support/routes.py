"""Routes are read from the URLconf, so that a new one is tried without being listed."""

from django.urls import URLResolver, get_resolver, reverse


def routes(patterns, namespace="", inherited=()):
    """The name and the parameters of each named route."""
    for entry in patterns:
        parameters = (*inherited, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from routes(entry.url_patterns, inner, parameters)
        elif entry.name:
            yield namespace + entry.name, parameters


def every_path(values_for):
    """Of the pages, the API and admin. `values_for` gives a route's parameters, by its name."""
    paths = {}
    for name, parameters in routes(get_resolver().url_patterns):
        values = values_for(name) if parameters else {}
        paths[name] = reverse(name, kwargs={each: values[each] for each in parameters})
    return paths
