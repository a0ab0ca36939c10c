from django.conf import settings
from django.contrib import admin

from conversations.admin import accounts, assistants, audit, conversations

admin.site.site_header = admin.site.site_title = "Advisor admin"
admin.site.index_title = "Overview"
admin.site.site_url = f"{settings.ADVISOR_URL_PREFIX}/"
admin.site.index_template = "admin/overview.html"
