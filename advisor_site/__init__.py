# Imported here so that every process sends tasks through this app's broker.
from advisor_site.celery import app as celery_app

__all__ = ["celery_app"]
