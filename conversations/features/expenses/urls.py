from . import pages, receipt_pages
from .inbox import urls as inbox

urlpatterns = [*pages.urlpatterns, *receipt_pages.urlpatterns, *inbox.urlpatterns]
