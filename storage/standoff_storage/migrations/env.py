"""Alembic runs this to migrate a store, inside the transaction that the store has begun."""

from alembic import context

context.configure(context.config.attributes["connection"], version_table="_format")
context.run_migrations()
