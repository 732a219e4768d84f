"""Documents and clusters from the records of JSON and CSV files."""

from collections.abc import Collection
from typing import Any

from standoff import Cluster, Document, Failure, InputFile, StandoffError, suggest
from standoff.model import text_document
from standoff_formats.annotations.jsonl import annotated_document, is_annotated
from standoff_formats.annotations.labelled.records import take_labels
from standoff_formats.documents.dates import iso_date

TEXT_FIELDS = ("text", "body", "content")
KNOWN_FIELDS = frozenset({"id", "title", "date", "language"})


class RecordReader:
    """Reads the records of one file. Every field but the text, id and labels becomes metadata."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self._noticed: set[str] = set()  # each kind of notice is given once for a file

    def read(self, record: Any, unit: str, number: int) -> Document | Cluster | Failure:
        """Read the record at one place in the file, such as a line or a row."""
        try:
            if isinstance(record, dict) and isinstance(record.get("documents"), list):
                return self._cluster(record, f"{self.file.name}:{number}")
            return self._document(record, f"{self.file.name}:{number}")
        except StandoffError as error:
            return Failure(self.file.source, f"{unit} {number}: {error}")

    def find_text_field(self, fields: Collection[str]) -> str | None:
        """Find the field that holds the text, whatever its case."""
        wanted = self.file.options.text_field
        if (wanted or "text") in fields:
            return wanted or "text"
        folded = {field.strip().casefold(): field for field in fields}
        names = (wanted.casefold(),) if wanted else TEXT_FIELDS
        return next((folded[name] for name in names if name in folded), None)

    def text_field(self, fields: Collection[str]) -> str:
        """Return the field that holds the text, or say that there is none."""
        if field := self.find_text_field(fields):
            return field
        raise self.no_text_field(fields)

    def no_text_field(self, fields: Collection[str]) -> StandoffError:
        """Say that none of these fields is known to hold the text."""
        wanted = self.file.options.text_field or "text"
        advice = f"Name the field that holds the text with --text-field.{suggest(wanted, fields)}"
        return StandoffError(f'it has no "{wanted}". {advice}')

    def metadata(self, record: dict[str, Any]) -> dict[str, Any]:
        """Put the names of known fields in lower case, and a date in its standard form."""
        metadata = {}
        for field, value in record.items():
            known = field.strip().lower()
            if known not in KNOWN_FIELDS or (known != field and known in record):
                metadata[field] = value
            elif value is not None and value != "":
                metadata[known] = value
        if "date" in metadata:
            self._normalise_date(metadata)
        return metadata

    def _cluster(self, record: dict[str, Any], id: str) -> Cluster:
        documents = []
        for place, member in enumerate(record.pop("documents"), 1):
            try:
                documents.append(self._document(member, str(place)))
            except StandoffError as error:
                raise StandoffError(f"document {place}: {error}") from None
        return Cluster(documents, id=_own_id(record) or id, metadata=record)

    def _document(self, record: Any, id: str) -> Document:
        if isinstance(record, str):
            return text_document(record, id=id)
        if not isinstance(record, dict):
            raise StandoffError('a record must be an object, such as {"text": "..."}')
        if is_annotated(record):
            return annotated_document(record)
        labels = take_labels(record, self.file.options.text_field)
        field, text = self._take_text(record)
        if not isinstance(text, str):
            raise StandoffError(f'"{field}" must be a string')
        metadata = self.metadata(record) if record else record
        id = _own_id(metadata) or id
        if labels:
            return labels.document(text, id, metadata, self._notice_once)
        return text_document(text, id=id, metadata=metadata)

    def _notice_once(self, message: str) -> None:
        if message not in self._noticed:
            self._noticed.add(message)
            self.file.notice(message)

    def has_text(self, record: dict[str, Any]) -> bool:
        """Tell whether a record has the field that holds the text, or the start of its path."""
        first = (self.file.options.text_field or "").partition(".")[0]
        return bool(self.find_text_field(record)) or first in record

    def _take_text(self, record: dict[str, Any]) -> tuple[str, Any]:
        """Remove the text from a record. `--text-field` may be a path, such as `posts.0.body`."""
        path = self.file.options.text_field or ""
        if self.find_text_field(record) or "." not in path:
            return (field := self.text_field(record)), record.pop(field)
        value: Any = record
        for step in path.split("."):
            holder = value
            if isinstance(holder, list) and step.isdecimal() and int(step) < len(holder):
                value = holder[int(step)]
            elif isinstance(holder, dict) and step in holder:
                value = holder[step]
            else:
                hint = suggest(step, holder) if isinstance(holder, dict) else ""
                raise StandoffError(f'it has no "{path}": "{step}" is missing.{hint}')
        del holder[int(step) if isinstance(holder, list) else step]
        return path, value

    def _normalise_date(self, metadata: dict[str, Any]) -> None:
        """Write `date` in ISO 8601, so that it sorts. An ambiguous one becomes `date_text`."""
        if date := iso_date(str(metadata["date"])):
            metadata["date"] = date
            return
        metadata["date_text"] = written = metadata.pop("date")
        if "date" not in self._noticed:
            self._noticed.add("date")
            self.file.notice(
                f'dates such as "{written}" are unclear, so they are kept as "date_text" and order'
                " nothing. Write them as YYYY-MM-DD."
            )


def _own_id(record: dict[str, Any]) -> str:
    id = record.pop("id", None)
    if isinstance(id, dict | list):
        raise StandoffError('"id" must be a string or a number')
    if isinstance(id, float) and abs(id) >= 2**53:  # the parser has rounded it
        raise StandoffError('"id" is too large a number to be exact. Write it in quotes.')
    return "" if id is None else str(id)
