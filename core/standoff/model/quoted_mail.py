"""The earlier messages that a reply quotes, found in its text.

A forwarded message is not quoted mail: it is what the sender wants read.
"""

import re
from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import Any, TypeAlias

from standoff.model.document import Document
from standoff.model.plain_text import plain_document, trimmed

QUOTED_MAIL = "Layout/QuotedMail"

Span: TypeAlias = tuple[int, int]

REST = r"[^\r\n]*+(?:\r\n?|\n|\Z)"
START = r"(?<![^\r\n])"

MARK = r" {0,4}>(?![=\d]|From )"
"""The mark of a quoted line. `>65` is a comparison, and `>From` an escape of mailboxes."""

MARKED_LINES = re.compile(rf"{START}{MARK}{REST}(?: {{0,4}}>{REST})*")
COMPARISONS = re.compile(rf"(?: {{0,4}}>=? ?[$£€]?\d{REST})+")
"""Lines such as `> 65 years`, which are quoted only if someone is said to have written them."""

QUOTE_MARKS = re.compile(r" {0,4}>(?: ?>(?![=\d]))* ?")
WROTE = r"wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|написал|写道"
ATTRIBUTION = re.compile(
    rf"{START}(?:(?:On|Am|Le|El|Il|Em|Op|Den) [^\r\n]*\d[^\r\n]*[^\r\n.:!?]\r?\n)?"
    rf"(?=[^\r\n]*(?:{WROTE}|\w@\w))[^\r\n]*[:：]\s*\Z"
)
"""`On 3 May, Bo wrote:` at the end of a text. Mail programs wrap it over two lines."""

LONGEST_ATTRIBUTION = 300

SEPARATOR = (
    r"-{2,10} ?(?i:original message|ursprüngliche nachricht|message d'origine|mensaje original"
    r"|messaggio originale|mensagem original|oorspronkelijk bericht|原始邮件) ?--"
)
FROM = r"\*?(?:From|Von|De|Da|Van|Fra|Från|От|发件人)[ \xa0]?[:：]"
SENT = r"\*?(?:Sent|Gesendet|Envoyé|Enviad[oa]|Inviato|Verzonden|Sendt|Skickat|Отправлено|发送时间)"
FIELD = r"\*?[^\W\d][^\r\n:：]{0,20}[:：]"
HEADERS_IN_ANY_LANGUAGE = (
    rf"{FIELD}(?=.{{0,200}}@){REST}{FIELD}(?=.{{0,60}}\d[:.]\d\d){REST}(?:{FIELD}{REST}){{2}}"
)
"""Four fields, of which the first has an address and the second a time."""

EARLIER_MESSAGE = re.compile(
    rf"{START}[ \t]{{0,4}}(?:(?P<separator>{SEPARATOR}){REST}(?:\s*{FROM})?"
    rf"|(?:_{{10,}}\s*)?{FROM}{REST}(?:{REST}){{0,3}}?(?:(?P<sent>{SENT})|\*?Date ?:)"
    rf"|(?:_{{10,}}\s*)?{HEADERS_IN_ANY_LANGUAGE}"
    rf"|(?P<attribution>On [^\r\n]{{0,60}}\d:\d\d[^\r\n]{{0,120}} wrote:)\s*+(?!>))"
)
"""What opens an earlier message that runs, unmarked, to the end of the text."""

MAY_QUOTE = re.compile(rf"\n(?=[ \t]{{0,4}}+(?:>|{SEPARATOR}|{FROM}|On .*wrote:))")
"""A quick look for the start of a quotation, which spares most texts the rest."""

OWN_HEADERS = re.compile(rf"\s*(?:[^\r\n.!?]*+[\r\n]+)?(?:[\w-]+:{REST})*")
SUBJECT = re.compile(rf"{START}Subject:[ \t]*([^\r\n]*)")
FORWARDED = re.compile(
    r"(?:forwarded (?:message|by)|weitergeleitete|message (?:transféré|réexpédié)|mensaje reenviado"
    r"|messaggio inoltrato|mensagem encaminhada|doorgestuurd bericht)[^\r\n]*(?<![.!?])\s*\Z",
    re.IGNORECASE,
)
FORWARD_SUBJECT = re.compile(r"\s*(?:fwd?|wg|tr|rv|enc) ?:", re.IGNORECASE)
REPLY_SUBJECT = re.compile(r"\s*(?:re?s?|aw|sv|antw|odp|vs|ynt|答复|回复)\s?[:：]", re.IGNORECASE)
PROSE = re.compile(r"[^\W\d]{2} [^\W\d]+ [^\W\d]+[.!?](?:\s|$)")


def text_document(text: str, id: str = "", metadata: Mapping[str, Any] | None = None) -> Document:
    """Make a document of a text, unchanged, with the mail that it quotes marked.

    This is `plain_document` with the layer `Layout/QuotedMail`, and what a `str` input becomes.
    """
    doc = plain_document(text, id=id, metadata=metadata)
    if not MAY_QUOTE.search(text if "\n" in text else text.replace("\r", "\n")):
        return doc
    if not (quoted := quoted_spans(text)):
        return doc
    # A quotation starts a block of its own, even with no blank line above it.
    edges = sorted({0, len(text), *(edge for span in quoted for edge in span)})
    marked = Document(text, id=id, metadata=metadata)
    for start, end in pairwise(edges):
        for name, layer in plain_document(text[start:end]).layers.items():
            for block in layer:
                marked.add(name, start + block.start, start + block.end)
    marked.add_layer(QUOTED_MAIL, *zip(*quoted, strict=True))
    return marked


def quoted_spans(text: str, subject: str | None = None) -> list[Span]:
    """Find the quoted mail in a text, with the lines that introduce it.

    `subject` is that of a message that is known to be mail. In any other text, lines that start
    with `>` must look like mail: a prompt or `> 65 years` is no quotation.
    """
    headers = OWN_HEADERS.match(text) if subject is None else None
    if headers and (stated := SUBJECT.search(headers[0])):
        subject = stated[1]
    earlier = earlier_message_start(text, subject or "", headers.end() if headers else 0)
    runs, end = [], 0
    is_mail = subject is not None or earlier < len(text)
    for run in MARKED_LINES.finditer(text, 0, earlier):
        near, end = max(end, run.start() - LONGEST_ATTRIBUTION), run.end()
        if not FORWARDED.search(text, near, run.start()):
            attribution = ATTRIBUTION.search(text, near, run.start())
            if not attribution and COMPARISONS.fullmatch(run[0]):
                continue
            is_mail = is_mail or bool(attribution) or _is_wrapped_prose(run[0])
            runs.append(((attribution or run).start(), end))
    spans = [trimmed(text, *span) for span in (*runs, (earlier, len(text)))] if is_mail else []
    return [(start, end) for start, end in spans if start < end]


def earlier_message_start(text: str, subject: str, body_start: int = 0) -> int:
    """Return where an earlier message starts that has no `>` marks, or else the text's length."""
    forwards = bool(FORWARD_SUBJECT.match(subject))
    for found in EARLIER_MESSAGE.finditer(text):
        start = found.start()
        # A memorandum also has "From:" and "Date:".
        is_opening = found.lastgroup or REPLY_SUBJECT.match(subject)
        if not is_opening or (start < body_start and not found["separator"]):
            continue
        if not forwards and not FORWARDED.search(text, max(0, start - LONGEST_ATTRIBUTION), start):
            return start
        forwards = False
    return len(text)


def without_quote_marks(text: str, is_quoted: bool) -> str:
    r"""Take the `>` marks off a text, with a blank line wherever the depth of quotation changes.

    Unless the text `is_quoted`, lines such as `> 65 years` are comparisons, and stay.

    >>> without_quote_marks("> Friday.\n>> When?", is_quoted=True).split()
    ['Friday.', 'When?']
    """

    def unmarked(run: re.Match[str]) -> str:
        if not is_quoted and COMPARISONS.fullmatch(run[0]):
            return run[0]
        lines = [(QUOTE_MARKS.match(line), line) for line in run[0].splitlines(keepends=True)]
        marked = [(marks[0] if marks else "", line) for marks, line in lines]
        levels = groupby(marked, lambda each: each[0].count(">"))
        texts = ("".join(line[len(marks) :] for marks, line in level) for _, level in levels)
        return "\n\n".join(["", *texts, ""])

    return MARKED_LINES.sub(unmarked, text) if ">" in text else text


def is_attribution(line: str) -> bool:
    """Tell whether a line introduces a quotation: `On 3 May, Bo wrote:`."""
    return len(line) < LONGEST_ATTRIBUTION and bool(ATTRIBUTION.match(line))


def announces_forward(text: str) -> bool:
    """Tell whether a text ends in a line such as `Begin forwarded message:`."""
    return bool(FORWARDED.search(text))


def _is_wrapped_prose(lines: str) -> bool:
    return len(lines.splitlines()) > 1 and ">>>" not in lines and bool(PROSE.search(lines))
