from . import pages
from .asking import pages as answers
from .money import pages as money

urlpatterns = [*pages.urlpatterns, *answers.urlpatterns, *money.urlpatterns]
