"""Create the tables, the index of terms and the fixed views."""

from alembic import op

from standoff_storage.migrations import run_script

revision = "1"
down_revision = None


def upgrade() -> None:
    """Run each statement of the script beside this file."""
    run_script(op.get_bind(), 1)
