"""The `quantities` step."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import StringConstraints

from standoff import Document, Processor
from standoff_extract.grammar.matcher import Grammar
from standoff_extract.grammar.step import GrammarFiles, load_grammar
from standoff_extract.grammar.words import Words
from standoff_extract.quantities.ambiguity import settle_ambiguity
from standoff_extract.quantities.amounts import FIELDS, Amount, amounts
from standoff_extract.quantities.context import Context
from standoff_extract.quantities.parse import Parse

BUILT_IN = [Path(__file__).with_name(f"{n}.grammar") for n in ("quantities", "units", "currencies")]
FEATURES = ("kind", "value", "unit", "upper", "bound", "margin")
USUAL_CURRENCIES = {"dollar": "USD", "pound": "GBP", "yen": "JPY"}
UNKNOWN_CURRENCY = "XXX"
"""ISO 4217's code for money of no known currency."""

Code = Annotated[str, StringConstraints(pattern="^[A-Z]{3}$")]


class Quantities(Processor):
    """Find numbers, money, percentages and measures, and give each its value and unit.

    `$3.2m` is money, with the value 3200000 and the unit USD. `5-10 mg` is a measure, with the
    value 5, the `upper` value 10 and the unit mg. `at least two dozen` is the number 24, with the
    `bound` at-least.
    """

    reads = ("Token.tag?", "Token.dep?", "Token.head?")
    writes = tuple(f"Quantity.{feature}" for feature in FEATURES)
    languages = ("en",)

    currencies: dict[str, Code] = {}
    """The ISO 4217 code for a name that several countries use, as in `{dollar: CAD, peso: MXN}`."""

    grammar: GrammarFiles = ()
    """Grammar files of your own, whose rules come before the built-in ones."""

    @cached_property
    def _grammar(self) -> Grammar:
        return load_grammar("<quantity>", self.grammar, BUILT_IN, FIELDS)

    def setup(self) -> None:
        """Read the grammar."""
        self._grammar  # noqa: B018

    def process(self, doc: Document) -> None:
        """Add the `Quantity` layer."""
        words = Words(doc.text)
        parse = Parse(words, doc["Token"])
        candidates = [a for match in self._grammar.matches(words) for a in amounts(match, words)]
        for amount in candidates:
            settle_ambiguity(amount, words, parse)
        codes = USUAL_CURRENCIES | self.currencies
        found: list[Amount] = []
        for amount in Context(words, parse).quantities(candidates):
            if amount.is_money and amount.unit and amount.unit.islower():  # a name, not a code
                amount.unit = codes.get(amount.unit, UNKNOWN_CURRENCY)
            _append(found, amount, words)
        rows = [row for amount in found for row in _rows(amount, words)]
        starts, ends, *columns = zip(*rows, strict=True) if rows else [()] * (2 + len(FEATURES))
        doc.add_layer("Quantity", starts, ends, **dict(zip(FEATURES, columns, strict=True)))


def _append(found: list[Amount], amount: Amount, words: Words) -> None:
    """Add a quantity, or extend the last if this restates it: `ten percent (10%)`."""
    last = found[-1] if found else None
    bracketed = words[amount.first - 1] + words[amount.stop] == "()"
    follows = last and bracketed and last.stop + 1 == amount.first
    if last and follows and last.value == amount.value and last.unit in (None, amount.unit):
        found[-1] = replace(amount, first=last.first, stop=amount.stop + 1, bound=last.bound)
    else:
        found.append(amount)


def _rows(amount: Amount, words: Words) -> Iterator[tuple[Any, ...]]:
    """Yield the offsets and features of a quantity. A blood pressure, `120/80`, is two."""
    start, end = words.span(amount.first, amount.stop)
    if amount.is_money:
        kind = "money"
    else:
        kind = {None: "number", "%": "percent"}.get(amount.unit, "measure")
    systolic, _, diastolic = words[amount.first].partition("/")
    if amount.unit == "mmHg" and diastolic and amount.value == int(systolic):
        yield start, start + len(systolic), kind, int(systolic), amount.unit, None, None, None
        yield start + len(systolic) + 1, end, kind, int(diastolic), amount.unit, None, None, None
    else:
        value, upper, margin = map(_json, (amount.value, amount.upper, amount.margin))
        yield start, end, kind, value, amount.unit, upper, amount.bound, margin


def _json(value: Fraction | None) -> int | float | None:
    """Give a number that can be stored: a whole one if it fits 64 bits, and else a float."""
    if value is None:
        return None
    return int(value) if value.denominator == 1 and abs(value) < 2**63 else float(value)
