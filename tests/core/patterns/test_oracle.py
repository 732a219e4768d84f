"""The matcher against a brute-force reading of the language, on random documents and patterns."""

import random
from functools import cache

import pytest

from standoff import Document
from standoff.patterns import Pattern, PatternError, tree
from standoff.patterns.batch import Batch
from standoff.patterns.engine.matcher import Matcher


class Oracle:
    """Lists every way to match, character by character, and shares no code with the matcher."""

    def __init__(self, doc, scope):
        self.doc = doc
        self.walls = [] if scope is None else [o for a in doc[scope] for o in (a.start, a.end)]
        self.matches = cache(self.matches)

    def hits(self, node):
        if node.single:
            return sorted(self.matches(node), key=lambda match: (match[0], -match[1]))
        hits = []
        for start, end, *_ in sorted(self.matches(node), key=lambda match: (match[0], -match[1])):
            if not hits or start >= hits[-1][1]:
                hits.append((start, end))
        return hits

    def matches(self, node):
        if isinstance(node, tree.Related):
            others = self.matches(node.other)
            stands = RELATIONS[node.relation]
            return {
                match
                for match in self.matches(node.body)
                if any(stands(*match[:2], *other[:2]) for other in others) != node.negated
            }
        if not node.single:
            return self.sequence(node)
        if isinstance(node, tree.Element):
            return {
                (annotation.start, annotation.end, annotation)
                for annotation in self.doc[node.layer]
                if all(passes(annotation, condition) for condition in node.conditions)
            }
        return set().union(*map(self.matches, node.children))

    def sequence(self, root):
        text = self.doc.text
        spans = [hit[:2] for leaf in leaves(root) for hit in self.matches(leaf)]
        asked = {
            at for start, end in spans if text[start:end].isspace() for at in range(start, end)
        }
        ink = [at for at, character in enumerate(text) if not character.isspace() or at in asked]

        def rank(offset):
            return sum(at < offset for at in ink)

        walls = {0, *map(rank, self.walls)}

        @cache
        def steps(leaf):
            ranks = [(rank(hit[0]), rank(hit[1])) for hit in self.matches(leaf) if hit[0] < hit[1]]
            return {((start, start in walls), (end, False)) for start, end in ranks}

        points = [(at, past) for at in range(len(ink) + 1) for past in (False, True)]

        def after(node, reached):
            if node.single or isinstance(node, tree.Related):
                return {end for start, end in steps(node) if start in reached}
            if isinstance(node, tree.Chain):
                for item in node.items:
                    reached = after(item, reached)
                return reached
            if isinstance(node, tree.Look):
                return {point for point in reached if sees(node, point) != node.negated}
            if isinstance(node, tree.Repeat):
                found = set() if node.least else set(reached)
                for count in range(1, (node.most or node.least + len(ink)) + 1):
                    reached = after(node.body, reached)
                    if count >= node.least:
                        if reached <= found:
                            break
                        found |= reached
                return found
            return set().union(*(after(child, reached) for child in node.children))

        @cache
        def sees(look, point):
            if look.behind:
                return point in after(look.body, set(points))
            return bool(after(look.body, {point}))

        return {
            (ink[start[0]], ink[end[0] - 1] + 1)
            for start in points
            for end in after(root, {start})
            if end[0] > start[0]
        }


RELATIONS = {
    "containing": lambda a, b, c, d: a <= c and d <= b,
    "within": lambda a, b, c, d: c <= a and b <= d,
    "overlapping": lambda a, b, c, d: bool({a, *range(a, b)} & {c, *range(c, d)}),
}


def leaves(node):
    if node.single or isinstance(node, tree.Related):
        return [node]
    return [leaf for child in node.children for leaf in leaves(child)]


def passes(annotation, condition):
    value = annotation.text if condition.path == ("text",) else annotation.get("kind")
    return (value in condition.values) != condition.negated


def random_document(chance, name):
    text = "".join(chance.choices("ab \n", [4, 4, 3, 1], k=chance.randint(0, 16)))
    doc = Document(text, id=name)
    words = [at for at, character in enumerate(text) if not character.isspace()]
    doc.add_layer("T", words, [at + 1 for at in words], kind=chance.choices("xy", k=len(words)))
    for layer, most, longest in (("E", 6, 4), ("Sentence", 2, 12)):
        doc.layer(layer)
        for _ in range(chance.randint(0, most)):
            start = chance.randint(0, len(text))
            end = min(len(text), start + chance.randint(0, longest))
            doc.add(layer, start, end, kind=chance.choice(["x", "y", None]))
    return doc


def random_pattern(chance, depth):
    def inner():
        return f"({random_pattern(chance, depth - 1)})"

    if depth == 0 or chance.random() < 0.15:
        tests = ["", "", "[kind=x]", "[kind!=x]", "[text=a]", "[text!=b|ab]", "[kind=null]"]
        return chance.choice("TTE") + chance.choice(tests)
    match chance.choice(
        ["chain", "chain", "choice", "repeat", "repeat", "look", "relation", "name"]
    ):
        case "chain":
            return f"{inner()} {inner()}"
        case "choice":
            return f"{inner()} | {inner()}"
        case "repeat":
            return inner() + chance.choice(["?", "*", "+", "+", "{2}", "{0,2}", "{2,}"])
        case "look":
            items = [inner(), f"(?{chance.choice(['=', '!', '<=', '<!'])} {inner()})"]
            return " ".join(chance.sample(items, chance.choice([1, 2, 2, 2])))
        case "relation":
            return f"{inner()} {chance.choice(['', 'not'])} {chance.choice([*RELATIONS])} {inner()}"
    return f"part:{inner()}"


def cases(seed, number):
    chance = random.Random(seed)
    for _ in range(number):
        text, scope = random_pattern(chance, 4), chance.choice(["Sentence", "document"])
        try:
            pattern = Pattern(text, scope=scope)
        except PatternError as error:
            assert "only" in error.reason  # a name in a test, or nothing but tests
        else:
            yield pattern, [random_document(chance, str(name)) for name in range(4)]


@pytest.mark.parametrize("seed", range(4))
def test_hits_equal_those_of_brute_force(seed, monkeypatch):
    if seed % 2:  # take the way of long loops too
        monkeypatch.setattr("standoff.patterns.engine.reach.LONG_LOOP", 1)
        monkeypatch.setattr("standoff.patterns.engine.reach.MAX_SWEEPS", 3)
    total = 0
    for pattern, docs in cases(seed, 150):
        expected = [
            (doc.id, *hit[:2])
            for doc in docs
            for hit in Oracle(doc, pattern.scope).hits(pattern.tree)
        ]
        hits = pattern.find(docs)
        assert [(hit.document, hit.start, hit.end) for hit in hits] == expected, pattern
        assert hits.count() == len(expected)
        total += len(expected)
    assert total > 300


@pytest.mark.parametrize("seed", range(4, 6))
def test_the_ends_that_rules_choose_from_equal_those_of_brute_force(seed):
    for pattern, (doc, *_) in cases(seed, 200):
        batch = Batch.of([doc], doc.layers)
        found = Matcher(batch, pattern.scope).matches(pattern.tree)
        spans = []
        for index, start in enumerate(found.starts.tolist()):
            ends = found.every(index)
            assert found.shortest(index) == min(ends, default=None), pattern
            assert found.longest(index) == max(ends, default=None), pattern
            for end in ends:
                first, last = batch.span(found.trace(index, end)[""])
                assert doc.text[first:last].strip() == doc.text[start:end].strip(), pattern
                spans.append((start, end))
        expected = Oracle(doc, pattern.scope).matches(pattern.tree)
        assert sorted(spans) == sorted(match[:2] for match in expected), pattern
