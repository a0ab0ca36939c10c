"""The part of recall that each database does in its own way."""

from django.db import connection

from conversations.recall import postgres, sqlite

_ON_POSTGRES = connection.vendor == "postgresql"

holding = postgres.holding if _ON_POSTGRES else sqlite.holding
near = postgres.near if _ON_POSTGRES else sqlite.near
tidy = postgres.tidy if _ON_POSTGRES else sqlite.tidy
