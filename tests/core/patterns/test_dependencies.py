"""Patterns over the parse: against spaCy's DependencyMatcher, and on parses written by hand."""

import random

import pytest
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from standoff import Document, StandoffError
from standoff.patterns import Pattern, PatternError

OPERATORS = {"child": ">", "head": "<", "descendant": ">>", "ancestor": "<<"}
LABELS = ["nsubj", "dobj", "amod"]


def parsed(marked, **entities):
    """Build a document of `word/dep/head[/tag]` items, whose heads count from 0."""
    items = [[*item.split("/"), "X"] for item in marked.split()]
    doc, at = Document(" ".join(item[0] for item in items)), 0
    for word, dep, _, tag, *_ in items:
        doc.add("Token", at, at + len(word), dep=dep, tag=tag)
        at += len(word) + 1
    doc["Token"].set_links("head", doc["Token"], [int(item[2]) for item in items])
    for label, names in entities.items():
        for name in names:
            doc.add("Entity", at := doc.text.index(name), at + len(name), label=label)
    return doc


def parts(pattern, doc):
    return [tuple(part.text for part in hit.parts.values()) for hit in Pattern(pattern).find(doc)]


def random_parse(chance):
    """Return several trees of any shape, with crossing arcs."""
    heads = []
    for _ in range(3):
        order = [len(heads) + n for n in range(chance.randint(1, 7))]
        chance.shuffle(order)
        chosen = {token: chance.choice(order[:n] or [token]) for n, token in enumerate(order)}
        heads += [chosen[token] for token in sorted(chosen)]
    deps = ["ROOT" if head == n else chance.choice(LABELS) for n, head in enumerate(heads)]
    return chance.choices("abc", k=len(heads)), deps, heads


def random_query(chance, nodes, depth):
    """Return a pattern, and add the same nodes to a list in DependencyMatcher's form."""
    own, word = nodes[-1], chance.choice([None, None, "a", "b"])
    own["RIGHT_ATTRS"] |= {"ORTH": word} if word else {}
    text = f"{own['RIGHT_ID']}:Token[{f'text={word}' if word else ''}]"
    for _ in range(chance.randint(depth == 2, depth)):
        role = chance.choice([*OPERATORS, *LABELS])
        relation = {"LEFT_ID": own["RIGHT_ID"], "REL_OP": OPERATORS.get(role, ">")}
        attributes = {"DEP": role} if role in LABELS else {}
        nodes.append({**relation, "RIGHT_ID": f"n{len(nodes)}", "RIGHT_ATTRS": attributes})
        text += f" with {role} ({random_query(chance, nodes, depth - 1)})"
    return text


def test_hits_equal_those_of_the_dependency_matcher():
    chance, vocab, total = random.Random(0), Vocab(), 0
    parses = [random_parse(chance) for _ in range(5)]
    theirs = [Doc(vocab, words=words, deps=deps, heads=heads) for words, deps, heads in parses]
    ours = [parsed(" ".join(map("{}/{}/{}".format, *parse))) for parse in parses]
    for _ in range(120):
        nodes = [{"RIGHT_ID": "n0", "RIGHT_ATTRS": {}}]
        pattern, matcher = Pattern(random_query(chance, nodes, 2)), DependencyMatcher(vocab)
        matcher.add("query", [nodes])
        for hits, doc in zip(pattern.find_each(ours), theirs, strict=True):
            found = [[hit.parts[node["RIGHT_ID"]].start // 2 for node in nodes] for hit in hits]
            assert sorted(found) == sorted(tokens for _, tokens in matcher(doc)), pattern
            total += len(found)
    assert total > 1000


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Acme/nsubj/1 hired/ROOT/1 Bo/dobj/1", ["Acme Bo"]),
        ("Bo/nsubjpass/2 was/auxpass/2 hired/ROOT/2/VBN by/agent/2 Acme/pobj/3", ["Acme Bo"]),
        ("Bo/nsubj:pass/2 was/aux:pass/2 hired/root/2 by/case/4 Acme/obl:agent/2", ["Acme Bo"]),
        ("Acme/nsubj/1 hired/ROOT/1 Bo/dobj/1 and/cc/2 Al/conj/2", ["Acme Bo", "Acme Al"]),
        ("Acme/nsubj/1 hired/ROOT/1 boss/dobj/1 Bo/appos/2", ["Acme boss", "Acme Bo"]),
        ("Acme/nsubj/1 grew/ROOT/1 and/cc/1 hired/conj/1 Bo/dobj/3", ["Acme Bo"]),
        ("Acme/nsubj/1 agreed/ROOT/1 to/aux/3 hire/xcomp/1 Bo/dobj/3", ["Acme Bo"]),
        ("Al/nsubj/1 told/ROOT/1 Acme/dobj/1 to/aux/4 hire/xcomp/1 Bo/dobj/4", ["Acme Bo"]),
        ("Acme/ROOT/0 which/nsubj/2 hired/relcl/0 Bo/dobj/2", ["Acme Bo"]),
        ("Bo/ROOT/0 whom/dobj/3 Acme/nsubj/3 hired/relcl/0", ["Acme Bo"]),
        ("Bo/ROOT/0 hired/acl/0/VBN by/agent/1 Acme/pobj/2", ["Acme Bo"]),
        ("Bo/nsubjpass/2 was/auxpass/2 hired/ROOT/2/VBN", []),
        ("plan/ROOT/0 to/aux/2 hire/acl/0/VB Bo/dobj/2", []),
        ("hired/conj/1 hired/conj/0", []),
    ],
)
def test_subjects_and_objects_are_found_in_any_order_and_voice(marked, expected):
    pattern = "Token[text=hire|hired] with subject who:Token with object whom:Token"
    assert list(map(" ".join, parts(pattern, parsed(marked)))) == expected


def test_a_phrase_stops_short_of_the_clause_that_it_is_the_subject_of():
    doc = parsed("a/det/1 firm/ROOT/1 ,/punct/1 which/nsubj/4 hired/relcl/1 Bo/dobj/4")
    assert parts("Token with subject who:Token+", doc) == [("a firm",)]


APPOINTED = parsed(
    "Acme/compound/1 Ltd/nsubj/2 named/ROOT/2 Ann/compound/4 Lee/dobj/2 As/prep/2 its/poss/8 "
    "chief/amod/8 executive/pobj/5 ,/punct/8 on/prep/2 Monday/pobj/10",
    ORG=["Acme Ltd"],
    PERSON=["Ann Lee"],
    DATE=["Monday"],
)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("Token with subject a:Entity with object b:Entity", [("Acme Ltd", "Ann Lee")]),
        ("a:Entity with head Token[text=named]", [("Acme Ltd",), ("Ann Lee",)]),
        ("Token with compound a:Entity", []),
        ('Token with oprd|"as" role:Token+', [("its chief executive",)]),
        ('Token with "as" role:(Token[dep=amod]* Token)', [("chief executive",)]),
        ('v:Token with "as" Token with optional "for" x:Token', [("named",)]),
        ('v:Token with "as" Token with "on" x:Entity?', [("named", "Monday")]),
        ("v:Token[dep=ROOT] without neg Token", [("named",)]),
        ("v:Token[dep=ROOT] without object Entity", []),
        ("v:Token[dep=ROOT] with descendant Entity", [("named",)]),
        ("a:(Token[dep=amod] Token) with poss b:Token", [("chief executive", "its")]),
        ("a:Token (Entity with head Token[dep=ROOT])", [("named",)]),
        ("(Token with nsubj|dobj a:Entity) | Entity[label=X]", [("Acme Ltd",), ("Ann Lee",)]),
    ],
)
def test_either_side_stands_for_its_head_token(pattern, expected):
    assert parts(pattern, APPOINTED) == expected


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("Token with subjet Token", 'Did you mean "subject"'),
        ("Token with Entity", "a role in the parse comes first"),
        ("Token with who:Entity", "a role in the parse comes first"),
        ("Token without neg no:Token", "only a test"),
        ("Token without optional neg Token", "cannot be optional"),
    ],
)
def test_a_faulty_role_is_explained(pattern, message):
    with pytest.raises(PatternError, match=message):
        Pattern(pattern)


def test_text_that_was_not_parsed_is_an_error(tagged):
    with pytest.raises(PatternError, match="Run a pipeline that parses"):
        Pattern("Token with subject Token").find(tagged("Ann left"))


def test_too_many_combinations_are_refused():
    chain = parsed(" ".join(f"a/dep/{max(0, n - 1)}" for n in range(300)))
    with pytest.raises(StandoffError, match="too many ways"):
        Pattern("Token with descendant a:Token with descendant b:Token").find(chain).count()
