from django.db import models


class Category(models.TextChoices):
    TRANSPORT = "transport"
    LODGING = "lodging"
    MEALS = "meals"
    SUPPLIES = "supplies"
    OTHER = "other"


class Status(models.TextChoices):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    REJECTED = "rejected"
    PAID = "paid"
    WITHDRAWN = "withdrawn"
    RETURNED = "returned", "Sent back"


EDITABLE = (Status.DRAFT, Status.RETURNED, Status.REJECTED, Status.WITHDRAWN)
ON_RECORD = (Status.SUBMITTED, Status.APPROVED, Status.PAID)
