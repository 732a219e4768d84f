"""The options that say what the reader has read already."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from standoff.cli.options import Filters, StoreOption
from standoff.errors import StandoffError

if TYPE_CHECKING:
    from standoff.model.document import Document


@dataclass(frozen=True, kw_only=True)
class Known:
    """Files, and stored documents of some dates, whose content is not news to the reader."""

    known: Annotated[
        list[Path] | None,
        Option(metavar="INPUT", help="Already read: leave out what it says. Repeatable."),
    ] = None
    known_since: Annotated[
        str | None, Option(metavar="DATE", help="Already read: stored documents from this date.")
    ] = None
    known_until: Annotated[
        str | None, Option(metavar="DATE", help="Already read: stored documents up to this date.")
    ] = None

    def inputs(self, where: StoreOption) -> "list[Path | Document]":
        """List the files, and then the stored documents whose `date` is in the range.

        A range with no document is an error, since everything would then pass for new.
        """
        paths = self.known or []
        if self.known_since is None and self.known_until is None:
            return [*paths]
        selection = Filters(since=self.known_since, until=self.known_until).selection()
        with where.open() as store:
            stored = list(store.originals(selection)) if selection.since or selection.until else []
        if not stored:
            bounds = {"from": self.known_since, "up to": self.known_until}
            dates = " ".join(f'{word} "{day}"' for word, day in bounds.items() if day is not None)
            raise StandoffError(
                f"No stored document has a date {dates}, so nothing would count as known. "
                "Name the files with --known instead."
            )
        return [*paths, *stored]
