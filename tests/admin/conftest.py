import pytest
from django.contrib.auth.models import Permission


@pytest.fixture
def staff_with(client, outsider):
    """A client logged in as a staff member who has just these permissions."""

    def log_in(*codenames):
        outsider.is_staff = True
        outsider.save()
        outsider.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        client.force_login(outsider)
        return client

    return log_in
