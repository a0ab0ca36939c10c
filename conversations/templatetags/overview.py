from django import template

from conversations.admin.overview import figures

register = template.Library()
register.simple_tag(figures, name="overview_figures")
