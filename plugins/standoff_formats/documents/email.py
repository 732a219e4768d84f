"""E-mail."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from standoff import Document, Failure, InputFile, Reader, StandoffError, plain_document
from standoff.io import decode
from standoff_formats.documents.blocks import from_blocks
from standoff_formats.documents.dates import iso_date
from standoff_formats.documents.html_text import html_blocks, parse_html

ENVELOPE = re.compile(rb"^From \S.*\n", re.MULTILINE)
QUOTED_FROM = re.compile(rb"^>(?=>*From )", re.MULTILINE)
HEADERS = {"title": "subject", "from": "from", "to": "to", "cc": "cc", "message_id": "message-id"}


class EmailReader(Reader):
    """An e-mail message, or a mailbox of them. The subject is the title."""

    suffixes = (".eml", ".mbox")

    def read(self, file: InputFile) -> Iterator[Document | Failure]:
        """Yield a document for each message."""
        data = file.data()
        if file.suffix == ".eml" or not data.startswith(b"From "):
            yield _document(data, "", file.options.encoding)
            return
        for number, message in enumerate(ENVELOPE.split(data)[1:], 1):
            try:
                id = f"{file.name}:{number}"
                yield _document(QUOTED_FROM.sub(b"", message), id, file.options.encoding)
            except StandoffError as error:
                yield Failure(file.source, f"message {number}: {error}")


def _document(data: bytes, id: str, encoding: str | None) -> Document:
    from email import message_from_bytes

    message: Any = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=_policy())
    body = message.get_body(("plain", "html"))
    if body is None:
        raise StandoffError("the message has no text")
    fields: dict[str, Any] = {key: str(message.get(name, "")) for key, name in HEADERS.items()}
    fields["date"] = iso_date(str(message.get("date", "")))
    fields["attachments"] = [part.get_filename() for part in message.walk() if part.get_filename()]
    metadata = {key: value for key, value in fields.items() if value}
    text = decode(body.get_payload(decode=True), body.get_content_charset(encoding))
    if body.get_content_subtype() == "html":
        return from_blocks(html_blocks(parse_html(text)), metadata, id)
    return plain_document(text, id=id, metadata=metadata)


@cache
def _policy() -> Any:
    """Read addresses and dates as plain text, since their parsers raise on malformed ones."""
    from email import headerregistry, policy

    registry: Any = headerregistry.HeaderRegistry()
    for name in (*HEADERS.values(), "date"):
        registry.map_to_type(name, headerregistry.UnstructuredHeader)
    return policy.default.clone(header_factory=registry)
