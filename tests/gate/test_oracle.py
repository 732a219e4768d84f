"""Random grammars, beside a plain search that tries every path as GATE's documentation has it."""

import random
from collections import Counter
from itertools import count, product

import pytest

from standoff import Document
from standoff.testing import apply

TYPES = "ABC"
REPEATS = {"": (1, 1), "?": (0, 1), "[1,2]": (1, 2), "[2]": (2, 2), "+": (1, None), "*": (0, None)}


def random_place(rng):
    kinds = rng.sample(TYPES, rng.choice([1, 1, 1, 2]))
    return [(rng.random() < 0.2, kind, rng.choice([None, None, "x", "y"])) for kind in kinds]


def random_group(rng, depth):
    """Give alternatives, each a list of items: a place or a group, its repeat and its label."""

    def item():
        body = random_group(rng, depth - 1) if depth and rng.random() < 0.3 else random_place(rng)
        return body, rng.choice(["", "", "", *REPEATS]), rng.random() < 0.25

    return tuple([item() for _ in range(rng.randint(1, 2))] for _ in range(rng.choice([1, 1, 2])))


def written(body):
    if isinstance(body, list):
        tests = (f"{'!' * no}{kind}{f'.f == {f}' if f else ''}" for no, kind, f in body)
        return "{" + ", ".join(tests) + "}"
    return " | ".join(
        " ".join(f"({written(inner)}){repeat}{':x' * label}" for inner, repeat, label in chain)
        for chain in body
    )


class Positions:
    """Glushkov's automaton: each place of a pattern, and those that may follow it."""

    def __init__(self, group):
        self.places, self.follow = [], {}
        self.is_optional, self.first, self.last = self.build(group, False)

    def build(self, body, labelled):
        if isinstance(body, list):
            self.places.append((body, labelled))
            self.follow[number := len(self.places) - 1] = set()
            return False, {number}, {number}
        options = []
        for chain in body:
            so_far = True, set(), set()
            for inner, repeat, label in chain:
                so_far = self.join(
                    so_far, self.repeated(inner, *REPEATS[repeat], labelled or label)
                )
            options.append(so_far)
        empties, firsts, lasts = zip(*options, strict=True)
        return any(empties), set().union(*firsts), set().union(*lasts)

    def repeated(self, body, least, most, labelled):
        copy = self.build(body, labelled)
        if most is None:
            self.join(copy, copy)
        elif most == 2:
            second = self.build(body, labelled)
            copy = self.join(copy, (second[0] or least == 1, *second[1:]))
        return copy[0] or least == 0, *copy[1:]

    def join(self, left, right):
        for number in left[2]:
            self.follow[number] |= right[1]
        first, last = left[1] | right[1] if left[0] else left[1], right[2]
        return left[0] and right[0], first, last | left[2] if right[0] else last

    def paths(self, visible, start):
        """Yield the steps, the end and the length of the label of every path from a start."""
        level = [(self.first, start, ())]
        for steps in count(1):
            onward = []
            for numbers, offset, bound in level:
                following = min((one[0] for one in visible if one[0] >= offset), default=None)
                here = [one for one in visible if one[0] == following]
                for number in numbers:
                    place, labelled = self.places[number]
                    for taken in choices(place, here):
                        end, now = max(one[1] for one in taken), bound + taken * labelled
                        onward.append((self.follow[number], end, now))
                        if number in self.last:
                            yield (
                                steps,
                                end,
                                max(one[1] for one in now) - now[0][0] if now else None,
                            )
            if not (level := onward):
                return


def choices(place, here):
    found = [
        (no, [one for one in here if one[2] == kind and f in (None, one[3])])
        for no, kind, f in place
    ]
    if any(no and some for no, some in found):
        return []
    return product(*[some for no, some in found if not no] or [here])


@pytest.mark.parametrize("control", ["appelt", "brill", "all", "first", "once"])
def test_random_grammars_fire_as_a_search_of_every_path_does(jape, control):
    rng, fired = random.Random(control), 0
    for _ in range(60):
        groups = [random_group(rng, 1) for _ in range(2)]
        automata = [Positions(group) for group in groups]
        if any(automaton.is_optional for automaton in automata):
            continue
        inputs, priorities = (
            rng.sample(TYPES, rng.choice([2, 3])),
            [rng.randint(0, 1) for _ in "ab"],
        )
        step = jape(
            f"Phase: P Input: {' '.join(inputs)} Options: control = {control}\n"
            + "\n".join(
                f"Rule: R{n} Priority: {priorities[n]} ({written(group)}):m --> :m.Out = "
                f"{{rule = {n}{', x = :x@length' * (':x' in written(group))}}}"
                for n, group in enumerate(groups)
            )
        )
        doc, annotations = Document("." * 12), []
        for _ in range(8):
            start = rng.randrange(9)
            one = start, start + rng.randrange(4), rng.choice(TYPES), rng.choice("xy")
            doc.add(one[2], *one[:2], f=one[3])
            annotations.append(one)
        visible = [one for one in annotations if one[2] in inputs and one[0] < one[1]]
        out = [(a.start, a.end, a["rule"], a.get("x")) for a in apply(step, doc)["Out"]]
        cursor, fired = 0, fired + len(out)
        for start in sorted({one[0] for one in visible}):
            here = [firing[1:] for firing in out if firing[0] == start]
            paths = [
                (steps, (end, rule, label))
                for rule, automaton in enumerate(automata)
                for steps, end, label in automaton.paths(visible, start)
                if start >= cursor
            ]
            if control in ("brill", "all") or not paths:
                assert Counter(here) == Counter(path for _, path in paths)
            else:
                ranks = [
                    (-path[0], -priorities[path[1]], path[1], steps)
                    if control == "appelt"
                    else steps
                    for steps, path in paths
                ]
                best = [
                    path for rank, (_, path) in zip(ranks, paths, strict=True) if rank == min(ranks)
                ]
                assert len(here) == 1
                assert here[0] in best
            if here and control != "all":
                cursor = len(doc.text) if control == "once" else max(here, key=lambda h: h[0])[0]
    assert fired > 15
