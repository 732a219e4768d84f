import pickle

import pytest

import standoff
from standoff import Document, Pipeline, StandoffError
from standoff.testing import apply, check_processor
from standoff_gate.tokenizer import GateTokenizer


def marked(run, pattern, **more):
    return run(f"Rule: R ({pattern}):m --> :m.Out = {{}}", **more)["Out"].texts()


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ('"left" {Token}', ["left New"]),
        ("{Token.length == 4}", ["left", "York", "1999"]),
        ("{Token.length < 2}", ["."]),
        ("{Token.string >= 1000.5}", ["1999"]),
        ('{Token.string > "k"}', ["left"]),
        ("{Token.orth != upperInitial, Token.orth != lowercase}", ["1999", "."]),
        ("{Token.orth == null}", ["1999", "."]),
        ('{Token.orth ==~ ""}', ["1999", "."]),
        ('{Token.string =~ "(?i)E{2}"}', ["Lee"]),
        (r'{Token.string ==~ "\\d+|\\p{Punct}"}', ["1999", "."]),
        ('{Token.string !=~ "[A-Za-z]+", Token.string !~ "9"}', ["."]),
        ("{Lookup@length > 4}", ["Ann Lee", "New York"]),
        ('{Lookup@string == "Ann"}', ["Ann"]),
        ("{Token.orth == lowercase, Lookup}", []),
        ('{Token.string == "New", Lookup}', ["New York"]),
        ("{Token.orth == upperInitial, !Lookup}", ["Lee"]),
        ('{Lookup, !Lookup.list == name, !Lookup.entry == "York"}', ["Dr", "Ann Lee", "New York"]),
        ('{Lookup contains {Token.string == "Lee"}}', ["Ann Lee"]),
        ("{Lookup notContains SpaceToken}", ["Dr", "Ann", "York"]),
        ("{Token within Lookup.list == city}", ["New", "York"]),
        ("({Token.orth == upperInitial})[3]", ["Dr Ann Lee"]),
        ("{SpaceToken}", []),
    ],
)
def test_each_operator_matches_as_in_gate(run, pattern, expected):
    assert marked(run, pattern) == expected


def test_only_input_types_stand_between_two_elements(run):
    rule = "Options: control = appelt Rule: R ({Lookup.list == title} {Lookup.list == city}):m"
    for types, expected in [("Lookup", ["Dr of York"]), ("Lookup Token", []), ("", [])]:
        grammar = f"Phase: P Input: {types} {rule} --> :m.Out = {{}}"
        assert run(grammar, "Dr of York")["Out"].texts() == expected


def test_no_match_runs_from_one_document_into_the_next(jape):
    step = jape("Phase: P Input: Token Rule: R ({Token} {Token}):m --> :m.Out = {}")
    docs = [apply(GateTokenizer, Document(text)) for text in ("a b c", "", "d e")]
    step.process_batch(docs)
    assert [doc["Out"].texts() for doc in docs] == [["a b"], [], ["d e"]]


def test_negations_are_apart_if_the_options_say_so(run):
    grammar = """Phase: P Input: Token Lookup Options: control = appelt negationGrouping = false
        Rule: R ({Lookup, !Lookup.list == name, !Lookup.entry == "Dr"}):m --> :m.Out = {}"""
    assert run(grammar)["Out"].texts() == ["New York"]


def test_a_match_group_fires_for_each_annotation_of_the_span(run):
    grammar = """Phase: P Input: Lookup Options: control = appelt matchGroup = on
        Rule: R ({Lookup}):m --> :m.Out = {:m}"""
    assert sorted(run(grammar, "York")["Out"].column("list")) == ["city", "name"]


def test_features_are_set_from_left_to_right_with_their_types(run):
    doc = run("""
        Template: base = "http://example.org/${kind}#${id}"  Template: person = [base kind = "p"]
        Macro: TITLE ({Lookup.list == title})
        Rule: R ((TITLE):t ({Lookup}):who ({Lookup})?:absent):m -->
          :m."New type" = {list = none, :who.Lookup, n = 3, x = 0.5, ok = true,
            url = [person id = 7], title = :t.Lookup@string, size = :m@length,
            orth = :who.Lookup.orth, s = "a\\tb"},
          :absent.Never = {}""")
    assert doc["New type"][0].features == {
        "list": "name",
        "entry": "Ann Lee",
        "n": 3,
        "x": 0.5,
        "ok": True,
        "url": "http://example.org/p#7",
        "title": "Dr",
        "size": 10,
        "s": "a\tb",
    }
    assert not len(doc["Never"])


def test_later_phases_see_earlier_macros_and_output(run, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "one.jape").write_bytes(
        b"\xef\xbb\xbf/* a */ Phase: One\r\nInput: Token // b\r\n"
        b"Macro: YEAR ({Token.kind == number})\r\nMacro: MARK :m.Year = {} ; c\r\n"
        b"Rule: R (YEAR):m-->MARK"
    )
    (tmp_path / "more/two.jape").write_text(
        'Phase: Two Input: Token Year Rule: R ("in" {Year} (YEAR)?):m --> :m.Out = {}'
    )
    assert run("MultiPhase: M Phases: one more/two")["Out"].texts() == ["in 1999"]


def test_a_grammar_that_changes_an_earlier_layer_writes_a_copy(run):
    grammar = """Phase: A Input: Lookup Options: control = all
        Rule: R ({Lookup.list == name}):m --> :m { inputAS.removeAll(mAnnots); }
        Phase: B Input: Lookup Options: control = all Rule: R ({Lookup}):m --> :m.Out = {}"""
    doc = run(grammar)
    assert doc["Out"].texts() == doc["AmendedLookup"].texts() == ["Dr", "New York", "York"]
    assert len(doc["Lookup"]) == 6
    assert len(run(grammar, amends={"Lookup": "Kept"})["Kept"]) == 3


def test_under_all_a_phase_may_remove_only_what_it_does_not_search(run):
    grammar = """Phase: P Input: Lookup Options: control = all
        Rule: R ({Lookup.list == name, Lookup within {Lookup.list == %s}}):m
        --> :m { inputAS.removeAll(mAnnots); }"""
    assert run(grammar % "city", "New York")["AmendedLookup"].column("list") == ("city", "city")
    with pytest.raises(
        AssertionError, match=r'main.jape:2: rule "R": its phase changes the "Lookup"'
    ):
        run(grammar % "name")


def test_imported_annotations_supply_what_no_step_writes(jape):
    doc = Document("one two")
    doc.add("Source/Word", 0, 3, text="1", gate_id=4)
    doc.add("Key/Word", 4, 7, text="1")
    grammar = 'Phase: P Input: Word Rule: R ({Word.text == "1"}):m --> :m.Out = {:m}'
    (one,) = apply(jape(grammar), doc)["Out"]
    assert (one.text, one.features) == ("one", {"text": "1"})
    assert apply(jape(grammar, input_set="Key"), doc)["Out"].texts() == ["two"]


def test_a_missing_step_is_named_and_an_empty_one_is_not(jape, tmp_path):
    step = jape(
        'Phase: P Input: Token Lookup Rule: R ({Token.string == "a", !Lookup}) --> {}\n'
        "Rule: S ({Token}):m --> :m.Out = {}"
    )
    for imported in ({}, {"Source/Token": ["a"]}):
        with pytest.raises(StandoffError, match=r'"Token.string".*gate-tokenizer'):
            step.process(standoff.testing.document("a", Token=["a"], **imported))
    (tmp_path / "a.txt").write_text("a b")
    steps = "{use: gate-tokenizer}, {use: gazetteer, with: {entries: {x: [z]}}}"
    for more in ("", ", {use: jape, with: {grammar: main.jape}}"):
        (tmp_path / "p.yaml").write_text(f"steps: [{steps}{more}]")
        with standoff.open_store(tmp_path / "s.db") as store:
            standoff.run(tmp_path / "p.yaml", [tmp_path / "a.txt"], store=store).raise_failures()
            assert not more or store.query("Out").count() == 2


def test_it_keeps_the_contract_and_can_go_to_a_worker(jape):
    step = jape("Phase: P Input: Token Rule: R ({Token}):m --> :m.Out = {s = :m@string}")
    check_processor(pickle.loads(pickle.dumps(step)), after=Pipeline.of(GateTokenizer))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Rule: R ({Token.kind = word}) --> {}", "2: expected a comparison such as == or =~"),
        ("Rule: R ({Token}\n--> {}", r'3: expected "\)"'),
        ("Rule: R ({Token})", '2: the file ends too soon: expected "-->"'),
        ("Rule: R ({Token}) -->\n{ if (x) { }", "3: expected an action"),
        ("rule: R ({Token}) --> {}", "2: .*starts with a capital letter"),
        ("Input: Token, Lookup", "2: .*only spaces between"),
        ("Rule: R ({Token}):a --> a.Out = {}", "2: .*starts with a colon"),
        ("Rule: R ({Token.string == 'a'}) --> {}", "2: a string needs straight double quotes"),
        (
            "Macro: NAME ({Token})\nRule: R (NAMES) --> {}",
            '3: .*no macro "NAMES". Did you mean "NAME"',
        ),
        ("Rule: R ({Token}):a --> :b.Out = {}", '2: rule "R": its pattern has no label "b"'),
        ('Rule: R ({Token.string =~ "("}) --> {}', "2: .*regular expression cannot be used"),
        ("Rule: R ({Token startsWith X}) --> {}", '2: .*no operator "startsWith"'),
        ("Rule: R ({Token@size > 1}) --> {}", '2: .*no meta-property "size"'),
        ("Rule: R ({Token})[3,1] --> {}", "2: .*upper count must be at least 3"),
        ("Rule: R (({Token})[1,999])[1,999] --> {}", "2: .*at most 5,000 constraints"),
        ("Rule: R " + "(" * 2000 + "{Token}" + ")" * 2000 + " --> {}", "2: .*nests too deep"),
        ("Options: control = apelt", '2: control cannot be "apelt". Did you mean "appelt"'),
        ("Rule: R ({Token.a == [t]}) --> {}", '2: .*no template "t"'),
        ("Phases: main", "2: main.jape is a phase of itself"),
        ("Phases: lost", '2: there is no file "lost.jape"'),
        (
            "Options: control = all Rule: R ({Token notWithin Out}):m --> :m.Out = {}",
            '2: .*changes the "Out" that it searches',
        ),
    ],
    ids=lambda text: text[:30],
)
def test_bad_jape_gets_its_file_line_and_cause(jape, text, message):
    with pytest.raises(StandoffError, match=f"main.jape:{message}"):
        jape(f"Phase: P Input: Token\n{text}")


def test_what_can_never_match_is_pointed_out(run, caplog):
    run("""Phase: P Input: Token Persn
        Rule: A ({Sentence} | {Persn} | {Token.root == be, !Lookup}):m --> :m.Out = {}""")
    assert 'main.jape:2: rule "A" never sees a Sentence' in caplog.messages[0]
    assert "never sees a Lookup" in caplog.messages[1]
    assert "Persn, Sentence, Token.root, which no earlier step writes" in caplog.messages[2]


def test_a_feature_that_an_earlier_grammar_may_set_is_not_pointed_out(write, caplog):
    rule = "Phase: P Input: Token Rule: A "
    write("a.jape", rule + "({Token.string == Dr}):m --> :m.Token = {title = yes}")
    write("b.jape", rule + "({Token.title == yes}):m --> :m.Out = {}")
    steps = """steps: [use: gate-tokenizer, {use: jape, name: a, with: {grammar: a.jape}},
        {use: jape, with: {grammar: b.jape}, rename: {Token: AmendedToken}}]"""
    docs = standoff.load(write("p.yaml", steps)).pipe(["Ann", "Dr"])
    assert [doc["Out"].texts() for doc in docs] == [[], ["Dr"]]
    assert not caplog.messages


def test_a_rule_that_matches_in_too_many_ways_is_stopped(run, monkeypatch):
    monkeypatch.setattr("standoff.patterns.engine.sequences.MAX_WAYS", 1000)
    grammar = "Phase: P Input: Token Rule: R (({Token} | {Token})[30]):m --> :m.Out = {}"
    with pytest.raises(AssertionError, match="too many ways"):
        run(grammar, "a " * 40)
