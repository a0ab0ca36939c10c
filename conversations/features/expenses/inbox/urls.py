from django.urls import path

from . import pages

urlpatterns = [
    path("inbox/", pages.inbox, name="inbox"),
    path("inbox/seen/", pages.mark_seen, name="mark_notices_seen"),
    path("inbox/claims.csv", pages.table, name="export_overseen"),
    path("inbox/claims.zip", pages.archive, name="archive_overseen"),
    path("inbox/reports/<int:report_id>/", pages.review, name="review_report"),
]
