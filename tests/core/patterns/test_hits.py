import sys

import pytest

import standoff
from standoff import Cluster, Document, StandoffError
from standoff.patterns import Pattern

SAID = "who:Entity Token{0,2} verb:Token[pos=VERB]"


@pytest.fixture
def docs(tagged):
    return [
        tagged("[PERSON Ann Lee] then Said/VERB so", id="a", metadata={"desk": "home"}),
        tagged("[ORG Acme] said/VERB | [PERSON Bo] left/VERB", id="b"),
    ]


def test_a_hit_has_offsets_in_its_own_document_and_named_parts(docs):
    hit = Pattern(SAID).find(Cluster(docs, id="story"))[2]
    assert (hit.document, hit.cluster, hit.start, hit.end) == ("b", "story", 10, 17)
    assert hit.context(5) == ("said ", "")
    assert hit.to_json()["parts"]["who"] == {
        "start": 10,
        "end": 12,
        "text": "Bo",
        "layer": "Entity",
        "features": {"label": "PERSON"},
    }


def test_repetition_is_greedy_from_the_left_and_an_empty_part_is_absent(tagged):
    (hit,) = Pattern("a:Token* b:Token? c:Token").find(tagged("x y z"))
    assert {name: part.text for name, part in hit.parts.items()} == {"a": "x y", "c": "z"}


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("Sentence containing x:Token+ Token[pos=VERB]", ["Ann Lee then", "Acme", "Bo"]),
        ("Token[pos=VERB] within x:Sentence", ["Ann Lee then Said so", "Acme said", "Bo left"]),
        ("Sentence overlapping x:Entity", ["Ann Lee", "Acme", "Bo"]),
    ],
)
def test_a_part_on_the_right_of_a_relation_is_the_first_that_satisfies_it(docs, pattern, expected):
    assert [hit.parts["x"].text for hit in Pattern(pattern).find(docs)] == expected


@pytest.mark.parametrize(
    ("pattern", "key", "expected"),
    [
        ("Entity", "label", {"PERSON": 2, "ORG": 1}),
        ("Token within Entity[label=PERSON]", "pos", {None: 3}),
        ("Token[pos=VERB]", "text", {"Said": 1, "said": 1, "left": 1}),
        ("Token Token[pos=VERB]", "lemma", {"then said": 1, "acme said": 1, "bo left": 1}),
        (SAID, "who", {"Ann Lee": 1, "Acme": 1, "Bo": 1}),
        (SAID, "verb.lemma", {"said": 2, "left": 1}),
        ("Entity | Token[pos=VERB]", "layer", {"Entity": 3, "Token": 3}),
        (SAID, "who.layer", {"Entity": 3}),
        (SAID, "document", {"a": 1, "b": 2}),
        (SAID, "desk", {"home": 1, None: 2}),
        (SAID, "metadata.desk", {"home": 1, None: 2}),
    ],
)
def test_hits_are_counted_by_any_of_their_values(docs, pattern, key, expected):
    assert Pattern(pattern).find(docs).count_by(key) == expected


@pytest.mark.parametrize(
    ("key", "meant"), [("lable", "label"), ("who.lable", "label"), ("dsk", "desk")]
)
def test_counting_by_a_mistyped_key_suggests_the_nearest(docs, key, meant):
    with pytest.raises(StandoffError, match=f'Did you mean "{meant}"'):
        Pattern(SAID).find(docs).count_by(key)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("Token[text=acme]", 'Did you mean "Acme"?'),
        ("Entity[label=PER]", 'Did you mean "PERSON"?'),
        ("Token[lemma=VERB]", 'Did you mean pos="VERB"?'),
        ('Token[text="Ann Lee"]', 'Token[text="Ann"] Token[text="Lee"]'),
        ("Token[text=Acm*]", "regular expression"),
        ("Token[head=said]", "head.text=said"),
        ("Token[text=Bo] Token[text=Ann]", None),
    ],
)
def test_a_search_with_no_hits_says_what_may_have_been_meant(docs, text, hint):
    docs[1]["Token"].set_links("head", docs[1]["Token"], [1, 1, 3, 3])
    sentences = Pattern(text).suggestions(lambda other: other.find(docs))
    assert [hint in sentence for sentence in sentences] == ([True] if hint else [])


def test_the_text_beside_a_hit_stops_at_the_edges_of_its_document(docs):
    rows = Pattern("Entity").find(docs).rows(["left", "right"], context=14)
    assert list(rows) == [("", " then Said so"), ("", " said Bo left"), ("Acme said ", " left")]


def test_results_do_not_depend_on_how_documents_are_batched(docs, monkeypatch):
    together = list(Pattern(SAID).find(docs))
    monkeypatch.setattr("standoff.patterns.corpus.BATCH_CHARACTERS", 1)
    assert list(Pattern(SAID).find(docs)) == together


def test_pandas_gets_a_column_for_each_feature_and_part(docs):
    frame = Pattern("Sentence containing who:Entity").find(docs).to_pandas()
    assert frame[["document", "index", "who", "who.label"]].values.tolist() == [
        ["a", 1, "Ann Lee", "PERSON"],
        ["b", 1, "Acme", "ORG"],
        ["b", 2, "Bo", "PERSON"],
    ]


def test_without_pandas_the_error_says_what_to_install(docs, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(StandoffError, match="pip install pandas"):
        Pattern("Entity").find(docs).to_pandas()


def test_a_large_pattern_takes_smaller_batches_and_refuses_too_long_a_text(tagged, monkeypatch):
    monkeypatch.setattr("standoff.patterns.engine.reach.MAX_BYTES", 4 * 801 * 5000)
    pattern, doc = Pattern("Token{0,400}"), tagged("word " * 100)
    assert pattern.find([doc] * 100).count() == 100
    with pytest.raises(StandoffError, match="too long for a pattern"):
        pattern.find(tagged("word " * 5001)).count()
    with pytest.raises(StandoffError, match="too long for a pattern"):
        Pattern("((Token Token?){2,20})+").find(tagged("word " * 5001)).count()


def test_unnamed_documents_are_told_apart_by_their_position(tagged):
    class Whole(standoff.Processor):
        writes = ("Token",)

        def process(self, doc):
            doc.add("Token", 0, len(doc.text))

    pipeline = standoff.Pipeline.of(Whole)
    hits = Pattern("Token").find([pipeline("x"), pipeline("y"), tagged("z")])
    assert [hit.document for hit in hits] == ["1", "2", "3"]


def test_vectors_are_features_like_any_other(tagged):
    doc = tagged("x | y")
    doc["Sentence"].set_vectors("embedding", [[1, 2], [float("nan")] * 2])
    hits = Pattern("Sentence").find(doc)
    assert [hit.features.get("embedding") for hit in hits] == [[1, 2], None]
    assert hits.count_by("embedding") == {"[1.0,2.0]": 1, None: 1}
    assert [row for (row,) in hits.rows(["embedding"])] == [[1, 2], None]
    assert Pattern("Sentence[embedding=null]").find(doc).count() == 1


def test_a_step_gets_the_hits_of_each_document_and_what_to_declare(docs):
    pattern = Pattern(SAID)
    assert [len(hits) for hits in pattern.find_each(docs)] == [1, 2]
    assert pattern.declarations == ("Entity", "Token.pos", "Sentence?")


def test_invisible_characters_hide_no_word_and_move_no_offset():
    doc = Document("to Ber\u00adgen\u200b \ufeffnow")
    doc.add_layer("Token", [0, 3, 12], [2, 10, 16])
    for pattern in ("Token[text=Bergen]", 'Token[text~"^Bergen$"]', "Token[text!=to|now]"):
        assert [(hit.start, hit.end) for hit in Pattern(pattern).find(doc)] == [(3, 10)]
    assert Pattern("Token[text=Bergen] Token[text=now]").find(doc).count() == 1
    assert Pattern("Token").find(doc).count_by("text") == {"to": 1, "Bergen": 1, "now": 1}
