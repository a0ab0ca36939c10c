from . import pages, receipt_pages, report_pages
from .inbox import urls as inbox

urlpatterns = [
    *pages.urlpatterns,
    *report_pages.urlpatterns,
    *receipt_pages.urlpatterns,
    *inbox.urlpatterns,
]
