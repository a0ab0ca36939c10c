from .choices import Category, Status
from .claims import Claim, ClaimQuerySet, ClaimReceipt, ClaimStep, FieldEntry, FieldEntryQuerySet
from .policy import (
    DailyLimit,
    ExpenseLimit,
    ExpensePolicy,
    ExpenseRate,
    ReceiptThreshold,
    ReportingLine,
    currency_choices,
)
from .reports import Notice, Report
