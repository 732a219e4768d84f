import random
from pathlib import Path

import pytest

import standoff
from standoff import Document, Pipeline, StandoffError
from standoff_rules.rules.rules import Rules

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def rules(tmp_path):
    def load(text):
        (tmp_path / "rules.yaml").write_text(text, encoding="utf-8")
        processor = Rules(file=tmp_path / "rules.yaml")
        processor.setup()
        return processor

    return load


def letters(text):
    doc = Document(text)
    places = [at for at, letter in enumerate(text) if letter != " "]
    doc.add_layer("T", places, [at + 1 for at in places], up=[text[at].upper() for at in places])
    return doc


def made(processor, text, layer="Out"):
    processor.process(doc := letters(text))
    return [f"{annotation['rule']}:{annotation.text}" for annotation in doc[layer]]


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        ("appelt", ["run:abb", "pair:ab"]),
        ("brill", ["run:abb", "pair:ab", "run:ab", "pair:ab", "run:ab"]),
        ("all", ["run:abb", "pair:ab", "run:ab", "twin:bb", "pair:ab", "run:ab"]),
        ("first", ["pair:ab", "pair:ab"]),
        ("once", ["pair:ab"]),
    ],
)
def test_each_control_style_fires_as_in_gate(rules, control, expected):
    processor = rules(f"""
        control: {control}
        rules:
          - {{name: run, match: "T[text=a] T[text=b]+", write: Out}}
          - {{name: pair, match: "T[text=a] T[text=b]", write: Out, priority: 1}}
          - {{name: twin, match: "T[text=b]{{2}}", write: Out}}
    """)
    assert made(processor, "abb ab") == expected


def test_the_earlier_rule_wins_a_tie_and_one_that_writes_nothing_blocks(rules):
    processor = rules("""
        rules:
          - {name: one, match: T, write: Out}
          - {name: two, match: T, write: Out}
          - {name: block, match: "T[text=x] T"}
    """)
    assert made(processor, "axbc") == ["one:a", "one:c"]


def test_each_document_of_a_batch_is_treated_alone(rules):
    processor = rules("{control: once, rules: [{name: r, match: T T, write: Out}]}")
    processor.process_batch(docs := [letters(text) for text in ("a", "bcde", "", "fg")])
    assert [doc["Out"].texts() for doc in docs] == [[], ["bc"], [], ["fg"]]


def test_features_are_constants_or_copies_from_the_match(rules):
    processor = rules("""
        macros: {VOWEL: "T[text=a|e]", VOWELS: $VOWEL+}
        rules:
          - name: r
            match: head:T rest:$VOWELS tail:T[text=z]?
            write:
              - layer: Out
                span: rest
                features: {a: $head, b: $rest.up, c: $match, d: $tail, e: [1], f: $$head, g: $5}
              - {layer: Tail, span: tail}
    """)
    processor.process(doc := letters("xae"))
    (out,) = doc["Out"]
    assert (out.text, len(doc["Tail"])) == ("ae", 0)
    assert out.features == dict(a="x", b="A E", c="xae", e=[1], f="$head", g="$5", rule="r")  # noqa: C408
    assert "T.up" in processor.reads


def test_a_copied_reference_points_where_it_did(rules):
    processor = rules(
        "rules: [{name: r, match: T, write: {layer: Out, features: {to: $match.to}}}]"
    )
    doc = letters("ab")
    doc["T"].set_links("to", doc["T"], [1, 0])
    processor.process_batch([letters("c"), doc])
    assert [out["to"].text for out in doc["Out"]] == ["b", "a"]


def test_later_phases_read_extend_prune_and_drop_the_files_own_layers(rules):
    processor = rules("""
        phases:
          - rules:
              - {name: letter, match: "T[text!=x]", write: {layer: Out, features: {up: $match.up}}}
              - {name: cross, match: "T[text=x]", write: Cross}
          - rules:
              - {name: pair, match: "a:Out[up=A] Cross Out", write: Out, remove: a}
            drop: Cross
    """)
    assert made(processor, "axb c") == ["pair:axb", "letter:b", "letter:c"]
    assert processor.writes == ("Out.up", "Out.rule")
    assert set(processor.reads) == {"T", "T.up", "Sentence?"}


@pytest.mark.parametrize(("control", "count"), [("appelt", 1), ("first", 5001), ("brill", 5001)])
def test_a_starred_rule_over_a_large_table_finishes(rules, control, count):
    processor = rules(f"{{control: {control}, rules: [{{name: r, match: (T*)*, write: Out}}]}}")
    processor.process(doc := letters("x " * 5000 + " " * 50_000 + "x"))
    assert len(doc["Out"]) == count


def test_endless_firing_is_refused(rules, monkeypatch):
    monkeypatch.setattr("standoff_rules.rules.control.SPARE_FIRINGS", 10)
    with pytest.raises(StandoffError, match="fires too often"):
        made(rules("{control: all, rules: [{name: r, match: T+, write: Out}]}"), "x" * 100)


def test_finding_the_parts_of_ever_longer_matches_is_refused(rules, monkeypatch):
    monkeypatch.setattr("standoff_rules.rules.control.SPARE_FIRINGS", 10)
    brill = rules(
        "{control: brill, rules: [{name: r, match: 'a:T+', write: {layer: Out, span: a}}]}"
    )
    assert len(made(brill, "x" * 50)) == 50
    with pytest.raises(StandoffError, match="long matches"):
        made(brill, "x" * 200)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{name: r, mach: T}", 'Did you mean "match"'),
        ("{name: r, match: 'T[up='}", "expected a value"),
        ("{name: r, match: $WROD}", 'Did you mean "WORD"'),
        ("{name: ok, match: T}", 'also named "ok"'),
        ("{name: r, match: 'who:T', write: {layer: X, span: woh}}", 'Did you mean "who"'),
        ("{name: r, match: T, write: {layer: X, feature: {}}}", 'Did you mean "features"'),
        ("{name: r, match: T, write: {layer: X, features: {a: $who}}}", 'no part "who"'),
        ("{name: r, match: T, write: {layer: X, features: {a: a $match}}}", "one reference"),
        ("{name: r, match: T, write: {layer: X, features: {rule: x}}}", "name of the rule"),
        ("{name: r, match: T, write: {layer: X, features: {a: [$match]}}}", "one reference"),
        ("{name: r, match: T, write: {layer: X, label: A}}", "label as a feature"),
        ("{name: r, match: [{LOWER: a}]}", "write it as one string"),
        ("{name: r, match: 'Out[rul=ok]'}", 'Did you mean "rule"'),
        ("{name: r, match: X, write: X}", "does not exist when this phase starts"),
        ("{name: r, match: T, remove: match}", "only what this file wrote"),
    ],
)
def test_a_fault_is_reported_with_its_line(rules, rule, message):
    with pytest.raises(StandoffError, match=rf"rules\.yaml:6: .*{message}"):
        rules(f"""macros: {{WORD: T}}
phases:
  - rules: [{{name: ok, match: T, write: Out}}]
  - rules:
      - {{name: fine, match: T}}
      - {rule}""")


def test_macros_that_multiply_are_refused(rules):
    macros = ", ".join(f"M{n + 1}: $M{n} $M{n}" for n in range(40))
    with pytest.raises(StandoffError, match="at most 500 elements"):
        rules(f"{{macros: {{M0: T, {macros}}}, rules: [{{name: r, match: $M40}}]}}")


def test_a_pipeline_renames_what_the_rules_read_and_write(rules, tmp_path):
    rules("rules: [{name: r, match: Word Word, write: Out}]")
    (tmp_path / "pipeline.yaml").write_text("""steps:
      - use: tokenizer
      - {use: rules, with: {file: rules.yaml}, rename: {Word: Token, Out: Pair}}""")
    assert standoff.load(tmp_path / "pipeline.yaml")("a b c")["Pair"].texts() == ["a b"]


def test_a_layer_that_no_step_writes_is_refused_before_any_run(rules):
    with pytest.raises(StandoffError, match='reads "Entty"'):
        Pipeline.of(rules("rules: [{name: r, match: Entty, write: Out}]"))


def test_the_example_tells_denied_findings_from_others():
    pipeline = standoff.load(EXAMPLES / "rules/negated-findings.yaml")
    doc = pipeline("No fever or rash but a cough. No change in nausea. A fracture was ruled out.")
    assert {finding.text: finding.get("cue") for finding in doc["Finding"]} == {
        "fever": "No",
        "rash": "No",
        "cough": None,
        "nausea": None,
        "fracture": "ruled out",
    }


def test_the_example_reads_the_answer_in_a_form_as_that_of_its_own_field():
    pipeline = standoff.load(EXAMPLES / "rules/negated-findings.yaml")
    for text in (
        "Fever: no\nCough: yes\nRash: yes",
        "-No fever\n-Cough for three days",
        "No fever\nCough for three days\nMild rash",
        "Cough: mild, Fever: none, Rash: yes",
        "Cough: yes Fever: no Rash: yes",
        "Lungs: no fever",
    ):
        findings = pipeline(text)["Finding"]
        assert [one.text.lower() for one in findings if one["negated"]] == ["fever"], text


def test_the_example_finds_who_said_what():
    pipeline = standoff.load(EXAMPLES / "rules/who-said-what.yaml")
    doc = pipeline(
        '"The wall is weak. We knew it," said Priya Raman.\n\n'
        "Daniel Okoro warned that the bridge would stay closed."
    )
    assert [(said["speaker"], said["kind"], said.text) for said in doc["Statement"]] == [
        ("Priya Raman", "direct", '"The wall is weak. We knew it,"'),
        ("Daniel Okoro", "indirect", "the bridge would stay closed"),
    ]


def test_any_edit_of_a_rule_file_runs_or_is_explained(rules):
    chance, outcomes = random.Random(0), set()
    text = """{macros: {M: T } , phases: [ {control: brill , scope: document , rules: [
        {name: a , priority: 1 , match: x:$M , write: [ {layer: A , span: x , features: {f: $x.up }
        } ] } ] } , {drop: A , rules: [ {name: b , match: A , remove: match , write: Out } ] } ] }
        """
    words = text.split()
    odd = ["null", "[]", "{}", "3", "true", "''", "A.b", "A/b", "x:T*", "$x.", ".nan", "'?'", "&a"]
    for _ in range(200):
        edited = list(words)
        edited[chance.randrange(len(words))] = chance.choice([*odd, *words])
        try:
            rules(" ".join(edited)).process(letters("a b"))
            outcomes.add("ran")
        except StandoffError:
            outcomes.add("explained")
    assert outcomes == {"ran", "explained"}


LINKED = """
phases:
  - rules:
      - {name: letter, match: "T[text=b|c|d]", write: {layer: Late, features: {up: $match.up}}}
  - rules:
      - name: pair
        match: first:T[text=a] rest:T[text=x]* last:Late
        write: {layer: Pair, span: [first, last], links: {first: first, rest: rest, last: last}}
  - rules:
      - {name: removal, match: "Late[up=B]", remove: match}
      - {name: addition, match: "T[text=z]", write: Late}
  - rules:
      - name: follower
        match: Pair[last.up=C, first.up=A]
        write: {layer: Out, features: {up: $match.last.up, last: $match.last}}
"""


def test_links_stay_true_while_later_phases_add_and_remove(rules):
    docs = [letters("d"), letters("z z a b a x x c")]
    rules(LINKED).process_batch(docs)
    removed, kept = docs[1]["Pair"]
    assert (removed.text, removed["first"].start, removed["last"]) == ("a b", 4, None)
    assert [kept["last"].text, *(x.start for x in kept["rest"])] == ["c", 10, 12]
    assert [(out["up"], out["last"]) for out in docs[1]["Out"]] == [("C", kept["last"])]


@pytest.mark.parametrize("right", ["last.up=C", "$match.last.up"])
def test_a_mistyped_feature_behind_a_link_is_refused(rules, right):
    with pytest.raises(StandoffError, match=r'"Late\.upp"\. Did you mean "up"'):
        rules(LINKED.replace(right, right.replace("up", "upp")))


def test_a_feature_behind_a_tokens_head_must_be_supplied(rules):
    write = "{layer: Out, features: {verb: $match.head.lema}}"
    assert "Token.lema" in rules(f"rules: [{{name: r, match: Token, write: {write}}}]").reads


def test_a_layer_that_is_linked_to_cannot_be_dropped(rules):
    with pytest.raises(StandoffError, match='drops "Late", which "Pair" links to'):
        rules(LINKED + "    drop: Late")


def test_a_layer_that_only_a_dot_reaches_must_be_named_in_reads(rules):
    doc = letters("a b")
    doc.add("Note", 0, 1, about=doc["T"][1])
    rule = "rules: [{name: r, match: 'Note[about.up=B]', write: Out}]"
    with pytest.raises(StandoffError, match="add that to `reads`"):
        rules(rule).process(doc)
    processor = rules(f"reads: T\n{rule}")
    processor.process(doc)
    assert doc["Out"].texts() == ["a"]
    assert "T.up?" in processor.reads


def test_a_rule_over_the_parse_fires_for_each_of_its_arguments(rules):
    doc = letters("a b c")
    doc.add_layer("Token", [0, 2, 4], [1, 3, 5], dep=["ROOT", "dobj", "conj"], tag="VNN")
    doc["Token"].set_links("head", doc["Token"], [0, 0, 1])
    write = "{layer: Out, links: {what: what}}"
    rules(f"rules: [{{name: r, match: 'T with object what:T', write: {write}}}]").process(doc)
    assert [(out.text, out["what"].text) for out in doc["Out"]] == [("a", "b"), ("a", "c")]


def test_a_phase_with_input_passes_over_all_else_but_not_out_of_its_scope(rules):
    processor = rules("""
        phases:
          - rules: [{name: vowel, match: "T[text=a|e]", write: Vowel}]
          - {input: Vowel, rules: [{name: pair, match: Vowel Vowel, write: Out}]}
    """)
    doc = letters("ab axe")
    doc.add_layer("Sentence", [0, 3], [2, 6])
    processor.process(doc)
    assert doc["Out"].texts() == ["axe"]
    with pytest.raises(StandoffError, match='"T" is not in the `input`'):
        rules("{input: Vowel, rules: [{name: r, match: Vowel T, write: Out}]}")


def test_a_python_action_adds_edits_and_removes(rules, tmp_path):
    (tmp_path / "actions.py").write_text(
        "from standoff_rules import action\n"
        "@action(writes=['Pair', 'Out'])\n"
        "def pair(match):\n"
        "    first, second = match['match']\n"
        "    first['seen'] = match.text('last')\n"
        "    match.remove('last')\n"
        "    match.add('Out', (first.start, first.end + 1), rule=second['rule'])\n"
        "@action(writes='Out')\n"
        "def stray(match):\n"
        "    match.within('T')\n"
    )
    text = """
        phases:
          - rules: [{name: two, match: T T, write: Pair}]
          - rules: [{name: r, match: "Pair last:Pair", python: "actions.py:%s"}]
    """
    processor = rules(text % "pair")
    processor.process(doc := letters("abcd"))
    assert [(one.text, one["seen"]) for one in doc["Pair"]] == [("ab", "cd")]
    assert made(processor, "abcd") == ["two:abc"]
    assert tmp_path / "actions.py" in processor.files()
    with pytest.raises(StandoffError, match=r'looks up "T".*`reads`.*\(actions.py:10\)'):
        made(rules(text % "stray"), "abcd")
    with pytest.raises(StandoffError, match=r'rules.yaml:4: .*defines no "pairs". Did you mean'):
        rules(text % "pairs")
