"""E-mail."""

import re
from base64 import b64decode
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from io import TextIOWrapper
from itertools import accumulate, chain, dropwhile, pairwise
from typing import Any, cast

from standoff import Document, Failure, InputFile, StandoffError, plain_document
from standoff.io import MAX_BYTES
from standoff.model import (
    PARAGRAPH_BREAK,
    earlier_message_start,
    is_attribution,
    quoted_spans,
    without_quote_marks,
)
from standoff_formats.documents.blocks import BLOCK_QUOTE, QUOTED_MAIL, Block, Group, Paragraph
from standoff_formats.documents.charsets import decode_declared, page_charset
from standoff_formats.documents.dates import iso_date
from standoff_formats.documents.html.text import PageText, parse_html
from standoff_formats.documents.inline import inline_text, one_line
from standoff_formats.documents.rendering import render

ENVELOPE = re.compile(
    r"From (?:[-\s]*+$|[^\s@]*+@|.*\d:\d\d:\d\d|\S*+ ++(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b)"
)
"""The line that opens a message in a mailbox, if a `HEADER` follows it. It has an address or a
time stamp or, from Thunderbird, nothing. Some programs do not escape a body's `From` lines."""

HEADER = re.compile(r"[!-9;-~]+:(?!//)|>From .*\d:\d\d:\d\d")
ESCAPED_FROM = re.compile(rb"^>(?=>*From )", re.MULTILINE)
HEADERS = {"title": "subject", "from": "from", "to": "to", "cc": "cc", "message_id": "message-id"}
SHOWN_HEADERS = ("From", "Date", "Subject", "To")
"""What a mail program shows above a forwarded message."""

MEANINGFUL_MARKUP = re.compile(
    rb"<(?:su[pb]|s|del|strike|th|math)[\s>]|line-through|vertical-align: ?su"
    rb"|(?:font-family:|face=)[\s\"']*(?:symbol|wingdings)"
    rb"|<table[^<>]{0,500}(?:border=[\"']?[1-9]|MsoTableGrid)",
    re.IGNORECASE,
)
"""What the plain version of a message cannot say. A table with rules holds data."""

STUB = re.compile(rb"html|browser|https?:|\A\s*\Z", re.IGNORECASE)
LONGEST_STUB = 300
"""A plain version as short as this may only say that the message is in HTML."""

HTML_MARKUP = re.compile(rb"<(style|script|head)\b.*?(?:</\1|\Z)|<[^<>]*>|&\w+;", re.I | re.S)
RAW_BYTE = re.compile("[\udc80-\udcff]")
"""How the `email` package gives a byte of a header that is not ASCII."""

ENCODED_WORD = r"=\?[^?\s]+\?[BbQq]\?[^?]*\?="
ENCODED_WORDS = re.compile(rf"{ENCODED_WORD}(?:\s*{ENCODED_WORD})*")


class _RawHeaders(Compat32):
    """A policy that leaves headers as they are written. Their parsers raise on malformed ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


POLICY = _RawHeaders()


def read(file: InputFile) -> Iterator[Document | Failure]:
    """Yield a document for each message."""
    if file.suffix == ".eml" or not file.head.startswith("From "):
        yield _Mail(file.data().removeprefix(b"\xef\xbb\xbf"), file).document()
        return
    for number, data in enumerate(_mailbox(file), 1):
        try:
            yield _Mail(ESCAPED_FROM.sub(b"", data), file).document(number)
        except (StandoffError, ValueError, RecursionError) as error:  # the others are still read
            yield Failure(file.source, f"message {number}: {error}")


def _mailbox(file: InputFile) -> Iterator[bytes]:
    """Yield the messages of a mailbox one by one, since it may be larger than memory."""
    message = bytearray()
    # Latin-1 keeps every byte, and a text stream knows all three kinds of line end.
    with TextIOWrapper(file.open(), "latin-1", newline="") as stream:
        lines = dropwhile(str.isspace, iter(lambda: stream.readline(MAX_BYTES), ""))
        next(lines)  # the first envelope
        for line, following in pairwise(chain(lines, [""])):
            if ENVELOPE.match(line) and HEADER.match(following):
                yield bytes(message)
                message.clear()
                continue
            message += line.encode("latin-1")
            if len(message) > MAX_BYTES:
                raise StandoffError(f"a message in it is larger than {MAX_BYTES >> 20} MB")
    yield bytes(message)


class _Mail:
    """One message, read as a mail program shows it: every inline text part, in order."""

    def __init__(self, data: bytes, file: InputFile) -> None:
        self._file = file
        self._message = message_from_bytes(data, policy=POLICY)
        self._attachments: list[str] = []
        self._unread: list[str] = []
        # The text of each part that was read, or None for one that cannot be kept as it is.
        self._plain: list[str | None] = []

    def document(self, number: int = 0) -> Document:
        """Make the document. `number` is the message's place in its mailbox, if it is in one."""
        id = f"{self._file.name}:{number}" if number else ""
        metadata: dict[str, Any] = {
            key: self._header(self._message, name) for key, name in HEADERS.items()
        }
        metadata["date"] = iso_date(self._header(self._message, "date"))
        blocks = self._blocks(self._message, metadata["title"])
        if not self._plain:
            held = f", only {', '.join(self._unread)}" if self._unread else ""
            raise StandoffError(f"the message has no text{held}")
        if self._unread:
            where = f"message {number}: " if number else ""
            self._file.notice(f"{where}these attachments were not read: {', '.join(self._unread)}")
        metadata["attachments"] = self._attachments
        if len(self._plain) == 1 and (text := self._plain[0]) is not None:
            known = {key: value for key, value in metadata.items() if value}
            return plain_document(text, id=id, metadata=known)
        return render(blocks, metadata, id, self._file.notice)

    def _blocks(self, part: Message, subject: str) -> list[Block]:
        kind = part.get_content_type()
        if part.is_multipart():
            children: Any = part.get_payload()
            if kind in ("message/rfc822", "message/global"):
                return self._forwarded(_enclosed(part))
            if kind == "multipart/alternative" and children:
                return self._alternative(children, subject)
            if kind.startswith("multipart/"):
                return [block for child in children for block in self._blocks(child, subject)]
        name = one_line(self._decoded(part.get_filename() or ""))
        is_attached = part.get_content_disposition() == "attachment" and part is not self._message
        # A multipart with no boundary to be found is shown as it stands.
        if is_attached or not kind.startswith(("text/plain", "text/html", "multipart/")):
            self._attachments += [name] if name else []
            self._unread += [] if kind.endswith("signature") else [name or kind]
            return []
        data, label = _content(part), part.get_content_charset()
        if label == "us-ascii" and data.decode(errors="ignore").encode() == data:
            label = "utf-8"  # scripts send UTF-8 under their mailer's default label
        if kind == "text/html":
            page = parse_html(decode_declared(data, label or page_charset(data), self._file))
            self._plain.append(None)
            return _with_earlier_mail(list(_unindented(PageText(page).blocks)), subject)
        text = decode_declared(data, label, self._file)
        if str(part.get_param("format")).lower() == "flowed":
            text = unflowed(text, str(part.get_param("delsp")).lower() == "yes")
        blocks = _plain_blocks(text, subject)
        has_marks = without_quote_marks(text, is_quoted=False) != text
        has_quotes = any(isinstance(block, Group) for block in blocks)
        self._plain.append(None if has_marks or has_quotes else text)
        return blocks

    def _alternative(self, versions: list[Message], subject: str) -> list[Block]:
        """Read the best version, or else the first, which is the plainest."""
        best = _best_version(versions)
        try:
            return self._blocks(best, subject)
        except StandoffError as error:
            if best is versions[0] or not _content(versions[0]).strip():
                raise
            self._file.notice(f"its plain version was read, since of its HTML version {error}")
            return self._blocks(versions[0], subject)

    def _forwarded(self, message: Message) -> list[Block]:
        shown = {name: self._header(message, name) for name in SHOWN_HEADERS}
        lines = "\n".join(f"{name}: {value}" for name, value in shown.items() if value)
        self._plain.append(None)
        headers = Group(QUOTED_MAIL, [Paragraph([lines], verbatim=True)])
        return [headers, *self._blocks(message, shown["Subject"])]

    def _header(self, message: Message, name: str) -> str:
        return one_line(self._decoded(message.get(name, "")))

    def _decoded(self, value: str) -> str:
        """Decode a header's encoded words, and any raw bytes as the body's are."""

        def word(found: re.Match[str]) -> str:
            pieces = decode_header(one_line(found[0]))
            return "".join(
                decode_declared(data, (label or "").partition("*")[0], self._file)
                for data, label in pieces
            )

        try:
            if RAW_BYTE.search(value):
                charsets = filter(None, self._message.get_charsets())
                data = value.encode("utf-8", "surrogateescape")
                value = decode_declared(data, next(charsets, None), self._file)
            return ENCODED_WORDS.sub(word, value)
        except (HeaderParseError, StandoffError):  # a header must not cost a message its text
            return value


def unflowed(text: str, deletes_space: bool) -> str:
    """Join the lines of `format=flowed` text (RFC 3676): one that ends in a space goes on."""
    pieces: list[str] = []
    open_depth = None
    for line in re.split(r"\r?\n", text):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if depth != open_depth or words == "-- ":
            pieces.append("\n" * bool(pieces) + (">" * depth + " " if depth else ""))
        open_depth = depth if words.endswith(" ") and words.strip() not in ("--", "") else None
        pieces.append(words[:-1] if open_depth is not None and deletes_space else words)
    return "".join(pieces)


def _enclosed(part: Message) -> Message:
    """Give the message in a part. RFC 2046 forbids Base64 here, but some programs use it."""
    message = cast(Message, part.get_payload(0))
    if part.get("content-transfer-encoding", "").strip().lower() == "base64" and not message.keys():
        message = message_from_bytes(b64decode(_content(message) + b"=="), policy=POLICY)
    return message


def _content(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _best_version(versions: list[Message]) -> Message:
    """Choose the plain version, unless it says less than the HTML does."""
    plain = next((each for each in versions if each.get_content_type() == "text/plain"), None)
    text = b"" if plain is None else _content(plain)
    for version in reversed(versions):
        if version.get_content_type() == "multipart/mixed":  # Apple Mail puts attachments there
            return version
        for part in version.walk():
            if part.get_content_type() == "text/html" and _says_less(text, _content(part)):
                return version
    return versions[-1] if plain is None else plain


def _says_less(plain: bytes, html: bytes) -> bool:
    """Tell whether a plain version is a stub, a teaser of half the length, or loses markup."""
    is_stub = len(plain.strip()) <= LONGEST_STUB and STUB.search(plain)
    if is_stub or MEANINGFUL_MARKUP.search(html):
        return True
    lengths = [sum(map(len, each.split())) for each in (plain, HTML_MARKUP.sub(b"", html))]
    return 2 * lengths[0] < lengths[1]


def _plain_blocks(text: str, subject: str) -> list[Block]:
    """Split plain text into its own paragraphs and quoted ones, without the `>` marks."""
    blocks: list[Block] = []
    position = 0
    for start, end in quoted_spans(text, subject):
        blocks += _paragraphs(text[position:start])
        blocks.append(Group(QUOTED_MAIL, _paragraphs(text[start:end], is_quoted=True)))
        position = end
    return blocks + _paragraphs(text[position:])


def _paragraphs(text: str, is_quoted: bool = False) -> list[Block]:
    texts = PARAGRAPH_BREAK.split(without_quote_marks(text, is_quoted))
    return [Paragraph([each], verbatim=True) for each in texts]


def _unindented(blocks: list[Block]) -> Iterator[Block]:
    """Unwrap plain block quotations, which mail programs use to indent any text."""
    for block in blocks:
        is_quote = isinstance(block, Group) and block.layer == BLOCK_QUOTE
        yield from _unindented(cast(Group, block).blocks) if is_quote else [block]


def _with_earlier_mail(blocks: list[Block], subject: str) -> list[Block]:
    """Mark the quoted mail that an HTML message has no markup for.

    That is a line such as `Bo wrote:` above a quotation, and all below an "Original Message" line.
    """
    texts = [inline_text(each.content) if isinstance(each, Paragraph) else "" for each in blocks]
    for place, following in enumerate(blocks[1:]):
        is_quoted = isinstance(following, Group) and following.layer == QUOTED_MAIL
        if is_quoted and is_attribution(texts[place]):
            cast(Group, following).blocks.insert(0, blocks[place])
            blocks[place], texts[place] = Paragraph([]), ""
    start = earlier_message_start(text := "\n".join(texts), subject)
    if start == len(text):
        return blocks
    ends = enumerate(accumulate(len(each) + 1 for each in texts))
    first, end = next((place, end) for place, end in ends if end > start)
    own, rest = blocks[:first], blocks[first:]
    if cut := start - (end - len(texts[first]) - 1):  # it starts after a line break
        own.append(Paragraph([texts[first][:cut]], verbatim=True))
        rest[0] = Paragraph([texts[first][cut:]], verbatim=True)
    return [*own, Group(QUOTED_MAIL, rest)]
