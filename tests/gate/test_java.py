import pytest

from standoff import StandoffError

RULE = "Rule: R (({Lookup.list == title})?:t ({Lookup.list == name}):who):m -->\n"
ADD = 'outputAS.add(s.firstNode(), s.lastNode(), "Out", f);'


def features(run, java):
    start = 'gate.AnnotationSet s = (gate.AnnotationSet) bindings.get("m");'
    start += "FeatureMap f = Factory.newFeatureMap();"
    return [one.features for one in run(f"{RULE}{{ {start} {java} {ADD} }}")["Out"]]


@pytest.mark.parametrize(
    ("java", "expected"),
    [
        ('f.put("a", "}" + 1 + 2); /* } */ f.put("b", 1 + 2L);', [{"a": "}12", "b": 3}] * 2),
        (
            'f.put("a", gate.Utils.stringFor(doc, s).toUpperCase());',
            [{"a": "DR ANN LEE"}, {"a": "YORK"}],
        ),
        (
            'if (bindings.get("t") == null) return;'
            " else f.putAll(s.iterator().next().getFeatures());",
            [{"entry": "Dr", "list": "title"}],
        ),
        (
            'int n = 0; for (Annotation a : Utils.getContainedAnnotations(inputAS, s, "Token"))'
            " n += 1;"
            'f.put("n", n);',
            [{"n": 3}, {"n": 1}],
        ),
        (
            'Iterator<Annotation> it = inputAS.get("Lookup")'
            ".getCovering(start(s), end(s)).iterator();"
            'String all = ""; while (it.hasNext())'
            ' { all += it.next().getFeatures().get("entry"); }'
            'f.put("all", all);',
            [{"all": ""}, {"all": "New YorkYorkYork"}],
        ),
        (
            'f.put("before", outputAS.get("Out", 0L, end(s)).size());',
            [{"before": 0}, {"before": 1}],
        ),
    ],
)
def test_plain_idioms_are_translated(run, java, expected):
    assert features(run, java) == expected


def test_a_feature_can_be_set_on_a_matched_annotation(run):
    doc = run(RULE + ':t { tAnnots.iterator().next().getFeatures().put("seen", true); }')
    assert [one.text for one in doc["AmendedLookup"] if one.get("seen")] == ["Dr"]


def test_a_labelled_block_runs_only_where_its_label_matched(run):
    doc = run(RULE + ':t { inputAS.removeAll(bindings.get("who")); }')
    assert doc["AmendedLookup"].texts() == ["Dr", "Ann", "New York", "York", "York"]


def test_java_that_would_throw_fails_the_document_with_its_line(run):
    with pytest.raises(AssertionError, match=r'main.jape:3: the Java would fail on "York"'):
        features(run, 'f.put("n", bindings.get("t").size());')


@pytest.mark.parametrize(
    "java",
    [
        'System.out.println("x");',
        'doc.getFeatures().put("a", "b");',
        "for (int i = 0; i < 3; i++) {}",
        "while (true) {}",
        "String type = stringFor(doc, s); addAnn(outputAS, s, type, f);",
        'if (stringFor(doc, s) == "a") return;',
        "ctx.endPhase();",
        'Runtime.getRuntime().exec("ls");',
    ],
)
def test_any_other_java_is_listed_with_its_line_and_stops_the_step(run, java):
    with pytest.raises(StandoffError, match=r'main.jape:3: "P.R" has Java with no translation'):
        features(run, java)


def test_java_is_switched_off_or_replaced_by_name(run, tmp_path):
    grammar = f"""ControllerStarted: {{ go(); }} Phase: P Input: Token Lookup
        Options: control = appelt {RULE} :m.Out = {{}}, {{ go(); }}"""
    with pytest.raises(StandoffError, match=r'2 actions(.|\n)*:1: "ControllerStarted"'):
        run(grammar)
    with pytest.raises(StandoffError, match=r'no rule "P.S" with Java. Did you mean "P.R"'):
        run(grammar, skip_java=["P.S"])
    assert len(run(grammar, skip_java=["R", "ControllerStarted"])["Out"]) == 2
    (tmp_path / "actions.py").write_text(
        "from standoff_rules import action\n"
        "@action(reads='Token', writes='Name')\n"
        "def name(match):\n"
        "    match.add('Name', 'who', last=match.within('Token', 'who')[-1].text)\n"
    )
    actions = {"P.R": f"{tmp_path}/actions.py:name"}
    doc = run(grammar, skip_java="ControllerStarted", actions=actions)
    assert doc["Name"].column("last") == ("Lee", "York")
