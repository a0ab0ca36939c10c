from django.db import models


class Category(models.TextChoices):
    GROCERIES = "groceries"
    COFFEE = "coffee"
    EATING_OUT = "eating_out", "Eating out"
    TRANSPORT = "transport"
    HOUSING = "housing"
    UTILITIES = "utilities"
    SUBSCRIPTIONS = "subscriptions"
    SHOPPING = "shopping"
    HEALTH = "health"
    INSURANCE = "insurance"
    TRAVEL = "travel"
    ENTERTAINMENT = "entertainment"
    EDUCATION = "education"
    GIVING = "giving"
    CASH = "cash"
    FEES = "fees", "Fees and interest"
    TAXES = "taxes"
    DEBT = "debt", "Debt payments"
    SAVINGS = "savings"
    OTHER = "other"
    INCOME = "income"
    TRANSFER = "transfer", "Own transfers"


NOT_SPENDING = [Category.INCOME, Category.TRANSFER, Category.SAVINGS]


class Odds(models.IntegerChoices):
    """That a row is one end of a transfer between the user's own accounts."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
