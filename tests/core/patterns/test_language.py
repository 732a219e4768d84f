import pickle

import pytest

from standoff import Document, StandoffError
from standoff.patterns import Pattern


def texts(pattern, doc, **options):
    return [hit.text for hit in Pattern(pattern, **options).find(doc)]


def test_an_empty_repetition_takes_nothing_more(tagged):
    doc = tagged("cats/NOUN and/CCONJ big/ADJ dogs/NOUN")
    assert texts("Token[pos=ADJ]* Token[pos=NOUN]", doc) == ["cats", "big dogs"]
    assert texts("Token[pos=ADJ]*", doc) == ["big"]


def test_negative_context_holds_at_the_end_of_the_text(tagged):
    doc = tagged("[PERSON Lee] Ltd hired [PERSON Kim]")
    (hit,) = Pattern("Entity[label=PERSON] (?! Token[text=Ltd])").find(doc)
    assert (hit.text, hit.layer, hit.features) == ("Kim", "Entity", {"label": "PERSON"})


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("Entity (?= Token[text=Ltd])", ["Lee"]),
        ("(?<= Token[text=Ltd] Token+) Entity", ["Kim", "Bo"]),
        ("(?<! Token) Entity", ["Lee", "Ann Day"]),
        ("Entity Token{0,2} Entity", ["Lee Ltd hired Kim"]),
        (
            "Token | Token Token Token[text=Kim]",
            ["Lee", "Ltd hired Kim", "and", "Bo", "Ann", "Day"],
        ),
        ("Sentence containing Entity containing Token[text=Day]", ["Ann Day"]),
        ("Sentence not containing Token[text=hired] Entity", ["Ann Day"]),
        ("Entity within Sentence[index>=2]", ["Ann Day"]),
        ("Token not overlapping Entity", ["Ltd", "hired", "and"]),
        ("Token{2,} within Entity", ["Ann Day"]),
        (
            "Token[text=Ltd] (Token+ containing Token[text=Kim]) Token[text=Bo]",
            ["Ltd hired Kim and Bo"],
        ),
        ("Sentence Sentence", ["Lee Ltd hired Kim and Bo Ann Day"]),
    ],
)
def test_patterns_find_what_the_manual_says(tagged, pattern, expected):
    doc = tagged("[PERSON Lee] Ltd hired [PERSON Kim] and [PERSON Bo] | [PERSON Ann Day]")
    assert texts(pattern, doc) == expected


def test_a_sequence_leaves_its_sentence_only_when_told_and_never_its_document(tagged):
    docs = [tagged("a | b c"), tagged("d")]
    assert texts("Token+", docs) == ["a", "b c", "d"]
    assert texts("Token+", docs, scope="document") == ["a b c", "d"]


def test_nested_annotations_are_each_a_hit():
    doc = Document("Bank of England")
    doc.add("Lookup", 8, 15)
    doc.add("Lookup", 0, 15)
    assert texts("Lookup", doc) == texts("Lookup | Lookup", doc) == ["Bank of England", "England"]


def test_offsets_count_code_points_across_any_white_space():
    doc = Document("Go 🚀\r\n\u3000to\xa0Oslo")
    doc.add_layer("Token", [0, 3, 7, 10], [2, 4, 9, 14])
    (hit,) = Pattern('Token[text="🚀"] Token city:Token').find(doc)
    assert (hit.start, hit.parts["city"].start, hit.end) == (3, 10, 14)


def test_white_space_counts_when_a_pattern_asks_for_it():
    doc = Document("a b-c")
    doc.add_layer("Token", [0, 2, 3, 4], [1, 3, 4, 5])
    doc.add("SpaceToken", 1, 2)
    assert texts("Token SpaceToken Token", doc) == ["a b"]


VALUES = [3, 3.5, "3", "12", True, 1, "x y", None, ["a", 3], {"a": 1}, "2024-05-01", "null", "été"]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("v=3", [3, "3", ["a", 3]]),
        ("v=true", [True]),
        ("v=1|a", [1, ["a", 3]]),
        ("v>3", [3.5, "12"]),
        ("v>=2024-01, v<2024-06", ["2024-05-01"]),
        ('v="x y"', ["x y"]),
        ("v=null", [None]),
        ("v='null'", ["null"]),
        (r'v~"^\w+é$"', ["été"]),
        ('v~"(?i)X"', ["x y"]),
        ('v!~".", v!=null', [True, {"a": 1}]),
    ],
)
def test_a_value_is_compared_by_the_type_of_the_feature(condition, expected):
    doc = Document("x" * len(VALUES))
    doc.add_layer("A", range(len(VALUES)), range(1, len(VALUES) + 1), v=VALUES)
    found = [hit.features.get("v") for hit in Pattern(f"A[{condition}]").find(doc)]
    assert repr(found) == repr(expected)


def test_a_condition_follows_references(tagged):
    docs = [tagged("Ann left/VERB"), tagged("Then Bo came/VERB home")]
    docs[0]["Token"].set_links("head", docs[0]["Token"], [1, -1])
    docs[1]["Token"][1]["head"] = docs[1]["Token"][2]
    assert texts("Token[head.pos=VERB]", docs) == ["Ann", "Bo"]
    assert texts("Token[head.text=came]", docs) == ["Bo"]
    with pytest.raises(StandoffError, match="cannot follow"):
        texts("Token[lemma.pos=VERB]", docs)


def test_names_with_spaces_are_quoted_and_sets_need_no_quotes():
    doc = Document("Ann")
    doc.add("Original markups/p", 0, 3, **{"css class": "lead"})
    doc.add("Key/Person", 0, 3)
    assert texts('Key/Person within "Original markups/p"["css class"=lead]', doc) == ["Ann"]


def test_the_text_of_a_discontinuous_span_is_its_fragments():
    doc = Document("left and right arm")
    doc.layer("Part").add_fragments([(0, 4), (15, 18)])
    assert texts('Part[text="left arm"]', [Document("x"), doc]) == ["left arm"]


@pytest.fixture(scope="module")
def table():
    doc = Document("x\t" * 5000 + " " * 50_000 + "end")
    doc.add_layer("Cell", range(0, 10_000, 2), range(1, 10_000, 2))
    doc.add_layer("Space", range(10_000, 60_000), range(10_001, 60_001))
    doc.add("End", 60_000, 60_003)
    return doc


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("all:(Cell*)* End", 1),
        ("(Cell | Cell Cell | Cell?)+ Cell[text=y]", 0),
        ("(Cell | Space)* End", 1),
        ("Cell (?= Cell* End) (?<! End Cell*)", 5000),
        ("Cell+ not containing End", 1),
    ],
)
def test_runaway_patterns_finish(table, pattern, count):
    assert len(Pattern(pattern).find(table)) == count


def test_a_runaway_regular_expression_finishes():
    doc = Document("a" * 50_000 + "!")
    doc.add("Line", 0, 50_001)
    assert texts('Line[text~"^(a+)+$"]', doc) == []


def test_a_piece_with_too_many_matches_is_refused(table, monkeypatch):
    monkeypatch.setattr("standoff.patterns.engine.matcher.MATCHES_PER_CHARACTER", 0)
    with pytest.raises(StandoffError, match="too many ways"):
        texts("(Cell+ not containing End) End", table)


def test_a_pattern_can_be_sent_to_a_worker(tagged):
    assert pickle.loads(pickle.dumps(Pattern('Token[text~"^b"]'))).find(tagged("a b")).count() == 1


def test_a_regular_expression_may_hold_an_escaped_quotation_mark(tagged):
    assert texts(r'Token[text~"^\"$"]', tagged('" a')) == ['"']


def test_long_gaps_are_skipped_at_either_end_of_a_text():
    doc = Document(f"{'':40}a{'':40}b{'':40}")
    doc.add_layer("Padded", [0, 60], [50, 122])
    (hit,) = Pattern("first:Padded Padded").find(doc)
    assert (hit.start, hit.end, hit.parts["first"].end) == (40, 82, 50)


def test_a_missing_reference_has_no_text_in_a_layer_with_gaps():
    doc = Document("shut it down")
    doc.add("Verb", 0, 12, **{"@fragments": [[0, 4], [8, 12]]})
    doc["Verb"].set_links("cause", doc["Verb"], [-1])
    assert [hit.text for hit in Pattern("Verb[cause.text=null]").find(doc)] == ["shut down"]


def test_annotations_that_start_together_are_one_element():
    doc = Document("New York is big")
    doc.add_layer("Token", [0, 4, 9, 12], [3, 8, 11, 15])
    doc.add_layer("Name", [0, 4], [8, 8])

    def texts(pattern):
        return [hit.text for hit in Pattern(pattern).find(doc)]

    assert texts("Token & Name") == ["New York", "York"]
    assert texts("Token & !Name") == ["is", "big"]
    assert texts("Token[text=New] & Name Token") == ["New York is"]
    assert next(iter(Pattern("word:Token & Name").find(doc))).parts["word"].text == "New"
    with pytest.raises(StandoffError, match="must be one annotation"):
        Pattern("Token+ & Name")
