import random

import pytest

import standoff
from standoff import Document, StandoffError
from standoff_rules.gazetteer.gazetteer import Gazetteer


def lookups(text, **parameters):
    doc = Document(text)
    Gazetteer(**parameters).process(doc)
    return list(doc["Lookup"])


def found(text, *entries, **parameters):
    return [lookup.text for lookup in lookups(text, entries={"a": list(entries)}, **parameters)]


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("overlaps", "expected"),
    [
        ("all", ["Bank", "Bank of England", "England"]),
        ("longest-per-start", ["Bank of England", "England"]),
        ("longest", ["Bank of England"]),
    ],
)
def test_nested_matches_follow_the_policy(overlaps, expected):
    entries = "Bank", "Bank of England", "England"
    assert found("The Bank of England", *entries, overlaps=overlaps) == expected


def test_a_part_of_a_word_matches_only_on_request():
    assert found("Bathroom", "Bath") == []
    assert found("Bathroom", "Bath", whole_words=False) == ["Bath"]


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("AT&T", "(AT&T's)", "AT&T"),
        ("C++", "in C++.", "C++"),
        ("U.S.", "the U.S.-led talks", "U.S."),
        ("O'Neil", "Ms O’Neil", "O’Neil"),
        ("New York", "New\r\n  York", "New\r\n  York"),
        ("New York", "New\u00a0York", "New\u00a0York"),
        ("Malmö", "in Malmo\u0308.", "Malmo\u0308"),
        ("Oslo", "Go 🚀Oslo", "Oslo"),
        ("東京", "彼は東京に住む", "東京"),
    ],
)
def test_an_entry_matches_however_the_text_is_typed(entry, text, expected):
    assert found(text, entry) == [expected]


def test_no_match_crosses_a_blank_line():
    assert found("New\n\nYork", "New York") == []


def test_ignoring_case_keeps_offsets_when_letters_grow():
    assert found("İ Straße OSLO", "strasse", "Oslo", "oslo", ignore_case=True) == ["Straße", "OSLO"]


def test_a_word_matches_as_itself_or_its_lemma():
    doc = Document("United geese took off")
    lemmas = ["unite", "goose", "take", "off"]
    doc.add_layer("Token", [0, 7, 13, 18], [6, 12, 17, 21], lemma=lemmas)
    Gazetteer(entries={"a": ["United goose", "take off"]}, lemma=True).process(doc)
    assert doc["Lookup"].texts() == ["United geese", "took off"]


def test_lemmas_that_differ_only_in_case_do_not_multiply_the_work():
    doc = Document("HA " * 60)
    doc.add_layer("Token", range(0, 180, 3), range(2, 180, 3), lemma=["ha"] * 60)
    Gazetteer(entries={"a": ["ha " * 60]}, lemma=True, ignore_case=True).process(doc)
    assert len(doc["Lookup"]) == 1


def test_matches_equal_a_search_of_every_run_of_words():
    chance = random.Random(1)
    for _ in range(100):
        words = chance.choices(["a", "b", "ab"], k=12)
        entries = {" ".join(chance.choices(["a", "b"], k=chance.randint(1, 3))) for _ in range(4)}
        runs = [" ".join(words[i:j]) for i in range(12) for j in range(i + 1, 13)]
        expected = [run for run in runs if run in entries]
        assert found(" ".join(words), *entries, overlaps="all") == expected


def test_a_gate_index_gives_types_features_and_layers(write):
    city, drug = write("city.lst", "Oslo:ISO2=NO\n"), write("drug.lst", "aspirin")
    index = write("lists.def", "city.lst:location:city\r\n\r\ndrug.lst:drug:::Drug\r\n")
    doc, gazetteer = Document("aspirin in Oslo"), Gazetteer(lists=index)
    gazetteer.process(doc)
    types = {"majorType": "location", "minorType": "city"}
    assert doc["Lookup"][0].features == {"entry": "Oslo", "ISO2": "NO", **types}
    assert doc["Drug"].texts() == ["aspirin"]
    assert gazetteer.writes == ("Lookup.*", "Drug.*")
    assert gazetteer.files() == [index, city, drug]


def test_a_gate_index_may_have_backslashes_and_a_layer_with_a_dot(write):
    write("web.lst", "x.org/?a=1&b=2")
    step = Gazetteer(lists=write("lists.def", r".\web.lst:url:::Web.Address"))
    assert len(standoff.Pipeline.of(step)("See x.org/?a=1&b=2")["Web.Address"]) == 1


def test_a_missing_list_is_named_with_its_line(write):
    with pytest.raises(StandoffError, match=r'lists.def:2: there is no list "gone.lst"'):
        lookups("", lists=write("lists.def", "\ngone.lst:x"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_blank_lines_and_trailing_separators_are_read(write, encoding):
    path = write("towns.lst", "Malmö\tsize=3\t\r\n\r\n Oslo \t\r\n", encoding)
    assert [lookup.features for lookup in lookups("Malmö, Oslo", lists=path)] == [
        {"entry": "Malmö", "list": "towns", "size": "3"},
        {"entry": "Oslo", "list": "towns"},
    ]


def test_a_colon_in_a_plain_list_belongs_to_the_entry(write):
    assert lookups("at 10:30", lists=write("times.txt", "10:30"))[0].text == "10:30"


@pytest.mark.parametrize(
    "table",
    [
        'entry,code\n"Oslo, Norway",1\n',
        "Towns of 2020\r\n\r\ncode;Entry\r\n;\r\n1;Oslo, Norway\r\n",
        '"entry"\t"code"\n"Oslo, Norway"\t"1"\n',
    ],
)
def test_a_table_is_read_by_its_headings(write, table):
    (lookup,) = lookups("Oslo, Norway", lists=write("towns.csv", table))
    assert lookup.features == {"entry": "Oslo, Norway", "list": "towns", "code": "1"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.lst", "Oslo\nBern\tcapital", 'a.lst:2: the feature "capital" is not written as name='),
        ("a.lst", "Oslo\nBern&country=CH", "a.lst:2: '&' seems to stand before a feature"),
        ("a.jsonl", '{"label": "GPE", "pattern": "Oslo"}', "a.jsonl: .* cannot read this format"),
        ("a.tsv", 'entry\tsize\nnail\t"5\nbolt\t6"', "a.tsv:3: .* would join several rows"),
        ("a.def", "\n# none yet", "a.def: it names no list"),
        ("a.lst", "x" * 1001, "a.lst:1: an entry may have at most"),
        ("a.csv", "town,code\nOslo,1", 'a.csv: no column is headed "entry"'),
        ("a.csv", "entry,code\nOslo, Norway,1", "a.csv:2: there are more cells"),
        ("a.csv", 'entry,code\n"Oslo,1\nBern,2', "a.csv:3: .* Check its quotes"),
        ("a.csv", "entry,code\n,1", "a.csv:2: there are features but no entry"),
    ],
)
def test_a_bad_list_is_refused_with_its_place(write, name, text, message):
    with pytest.raises(StandoffError, match=message):
        lookups("", lists=write(name, text))


def test_editing_one_list_reruns_only_the_gazetteer_and_its_dependants(write):
    write("city.lst", "Oslo")
    write("lists.def", "city.lst:location")
    steps = "{use: tokenizer}, {use: gazetteer, with: {lists: lists.def}}"
    pipeline = write("p.yaml", f"steps: [{steps}, {{use: merge, with: {{layers: [Lookup]}}}}]")
    with standoff.open_store(":memory:") as store:
        standoff.run(pipeline, "Oslo and Bern", store=store)
        write("city.lst", "Oslo\nBern")
        report = standoff.run(pipeline, "Oslo and Bern", store=store)
        assert "Ran gazetteer (1), merge (1). Reused tokenizer (1)." in str(report)
        assert [hit.text for hit in store.query("Merged")] == ["Oslo", "Bern"]


def test_invisible_characters_hide_no_entry_and_make_no_word_boundary():
    text = "\ufeffBer\u00adgen\u200b, New\u200b Yo\u2060rk, Bath\u00adroom, Oslo"
    assert found(text, "Bergen", "New York", "Bath", "Os\u00adlo") == [
        "Ber\u00adgen",
        "New\u200b Yo\u2060rk",
        "Oslo",
    ]


def test_a_chinese_word_is_found_in_running_text_and_over_a_line_wrap():
    text = "开往北京的，开往北\n京的，北\r\n京，北\n\n京，iPhone北京2024"
    assert found(text, "北京") == ["北京", "北\n京", "北\r\n京", "北京"]


def test_accents_are_ignored_on_request_but_letters_of_other_scripts_stay_apart():
    text, entries = (
        "Zurich, Tromsø, Lodz, Cafe\u0301, カス",
        ["Zürich", "Tromso", "Łódź", "Cafe", "ガス"],
    )
    assert found(text, *entries) == []
    assert found(text, *entries, ignore_accents=True) == ["Zurich", "Tromsø", "Lodz", "Cafe\u0301"]


def test_with_gates_boundaries_only_letters_make_a_word():
    gazetteer = Gazetteer(entries={"unit": ["GBP", "p", "$", "per cent"]}, boundaries="gate")
    gazetteer.process(doc := Document("GBP50, 245p, US$3, $4, up 2 per\n\ncent"))
    assert [(one.start, one["entry"]) for one in doc["Lookup"]] == [
        (0, "GBP"),
        (10, "p"),
        (19, "$"),
        (28, "per cent"),
    ]
