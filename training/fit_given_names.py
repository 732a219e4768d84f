"""Write the given names of the text library, from the `faker` and `names` packages."""

import textwrap
from collections import defaultdict
from importlib import import_module
from pkgutil import iter_modules

import faker.providers.person
import names

from standoff_text import GIVEN_NAMES, fold

HEADER = """\
# Given names that are nearly always of one gender. Written by training/fit_given_names.py from
# the 1990 US census (public domain) and Faker (MIT licence, copyright 2012 Daniele Faraglia).
"""
LOCALE_VOTE = 0.002
"""The percentage of the census that one of Faker's locales counts for."""


def probabilities(gender: str) -> dict[str, float]:
    """Estimate how common each name is among people of one gender."""
    found: dict[str, float] = defaultdict(float)
    with open(names.FILES[f"first:{gender}"], encoding="ascii") as census:  # noqa: PTH123
        for name, percentage, *_ in map(str.split, census):
            found[name.lower()] += float(percentage)
    for locale in iter_modules(faker.providers.person.__path__):
        provider = import_module(f"faker.providers.person.{locale.name}").Provider
        for name in set(getattr(provider, f"first_names_{gender}", ())):
            if name.isalpha() and fold(name).isascii():
                found[fold(name)] += LOCALE_VOTE
    return found


def main() -> None:
    """Keep each name that is attested twice and is five times as common in one gender."""
    male, female = probabilities("male"), probabilities("female")
    text = HEADER
    for gender, own, other in (("male", male, female), ("female", female, male)):
        kept = [name for name in own if own[name] > max(LOCALE_VOTE, 5 * other.get(name, 0))]
        text += f'{gender} = """\n{textwrap.fill(" ".join(sorted(kept)), 100)}\n"""\n'
    GIVEN_NAMES.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
