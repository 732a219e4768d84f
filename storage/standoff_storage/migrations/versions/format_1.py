"""Create the tables, the index of terms and the fixed views."""

from pathlib import Path

from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    """Run each statement of the script beside this file."""
    for statement in Path(__file__).with_suffix(".sql").read_text("utf-8").split(";"):
        op.get_bind().exec_driver_sql(statement)
