"""The `times` step."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from standoff import Document, Processor
from standoff_extract.grammar.matcher import Grammar
from standoff_extract.grammar.step import GrammarFiles, load_grammar
from standoff_extract.grammar.words import Words
from standoff_extract.times.clock import both_halves_of_day
from standoff_extract.times.dates import Date
from standoff_extract.times.durations import duration_value, set_value
from standoff_extract.times.expression import FIELDS, Expression, expressions
from standoff_extract.times.numeric_dates import Order, document_order, readings
from standoff_extract.times.resolution import Resolver, is_birthday, loose_value
from standoff_extract.times.tense import Tenses

BUILT_IN = Path(__file__).with_name("times.grammar")
FEATURES = ("type", "value", "mod", "freq", "alternatives")

HEAD = 600
"""The characters at the top of a text in which it may state its own date."""

DATE_LABEL = re.compile(
    r"(?:^|\n)[\W_]*"
    r"(?:(?:(?:visit|meeting|service|report|invoice) )?dated?"
    r"(?: of (?:visit|meeting|service|issue))?|sent|published)?[\W_]*\Z",
    re.IGNORECASE,
)
"""What may stand before a document's own date on its line."""


class Times(Processor):
    """Find dates, times of day, durations and sets, and give each its TIMEX3 type and value.

    `last Friday`, in a document dated 2024-03-13, is a DATE with the value 2024-03-08. What
    cannot be told is written as X: with no date to count from, `4 March` is XXXX-03-04.
    """

    reads = ("Token.tag?", "Token.lemma?", "Token.dep?", "Token.head?")
    writes = tuple(f"Time.{feature}" for feature in FEATURES)
    languages = ("en",)

    order: Order = "auto"
    """How to read `03/04/2024`. `auto` follows the document's other dates, or leaves it open."""

    date_key: str = "date"
    """The metadata that holds the day on which a document was written, in ISO 8601."""

    grammar: GrammarFiles = ()
    """Grammar files of your own, whose rules come before the built-in ones."""

    @cached_property
    def _grammar(self) -> Grammar:
        return load_grammar("<time>", self.grammar, [BUILT_IN], FIELDS)

    def setup(self) -> None:
        """Read the grammar."""
        self._grammar  # noqa: B018

    def process(self, doc: Document) -> None:
        """Add the `Time` layer."""
        words = Words(doc.text)
        found = [
            each for match in self._grammar.matches(words) for each in expressions(match, words)
        ]
        written = Date.parse(doc.metadata.get(self.date_key))
        order = document_order(found, written) if self.order == "auto" else self.order
        choices = [each for each in (_choices(each, order) for each in found) if each]
        certain = [each[0] for each in choices]
        if written.year is None:
            written = _stated_date(doc.text, [each[0] for each in choices if len(each) == 1])
        resolver = Resolver(doc.text, written, Tenses(doc), certain)
        rows = [_features(each, resolver) for each in choices]
        doc.add_layer(
            "Time",
            [each.start for each in certain],
            [each.end for each in certain],
            **{name: [row.get(name) for row in rows] for name in FEATURES},
        )


def _choices(expression: Expression, order: Order) -> list[Expression]:
    """Give the ways to read an expression: two for an ambiguous date, none for `13/13/2024`."""
    if "numeric" not in expression:
        return [expression]
    ways = readings(expression.fields["numeric"])
    chosen = [ways[order]] if order in ways else ways.values()
    return [replace(expression, fields=expression.fields | fields) for fields in chosen]


def _stated_date(text: str, found: Sequence[Expression]) -> Date:
    """Find the date at the head of a letter, note or minutes: alone on its line, or labelled."""
    for each in found:
        if each.start > HEAD:
            break
        date = Date(*map(each.number, Date._fields))
        alone = not text[each.end : each.end + HEAD].partition("\n")[0].strip(" \t\r.*_")
        label = DATE_LABEL.search(text, 0, each.start)
        is_labelled = label and re.search(r"\w", label[0])
        above = text[: each.start].rstrip()  # a form may have the label on the line above
        is_other_field = above.endswith(":") or is_birthday(text, each)
        if date.whole() and (is_labelled or (label and alone and not is_other_field)):
            return date
    return Date()


def _features(choices: Sequence[Expression], resolver: Resolver) -> dict[str, Any]:
    expression, alternatives = choices[0], None
    fields = expression.fields
    if resolver.counts_ahead(expression):
        fields.update(type="DATE", shift="1")
    kind = fields.get("type") or ("TIME" if fields.keys() & {"clock", "hour", "part"} else "DATE")
    if "value" in fields:
        value = fields["value"]
    elif kind in ("DURATION", "SET"):
        value = duration_value(expression) if kind == "DURATION" else set_value(expression)
        alternatives = sorted(map(set_value, both_halves_of_day(expression))) or None
    elif loose := loose_value(expression):
        kind, value = loose
    elif len(choices) > 1:
        alternatives = sorted(map(resolver.value, choices))
        first, second = alternatives
        value = f"{first[:4] if first[:4] == second[:4] else 'XXXX'}-XX-XX{first[10:]}"
        resolver.earlier = Date.parse(value)
    elif hours := both_halves_of_day(expression):
        value, other = map(resolver.value, hours)  # TimeML's schema allows no X in an hour
        alternatives = sorted((value, other))
    else:
        value = resolver.value(expression)
    freq = f"{fields['freq']}X" if "freq" in fields else None
    return dict(zip(FEATURES, (kind, value, fields.get("mod"), freq, alternatives), strict=True))
