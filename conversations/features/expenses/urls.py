from . import pages
from .inbox import urls as inbox

urlpatterns = [*pages.urlpatterns, *inbox.urlpatterns]
