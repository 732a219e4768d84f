import pytest

import standoff
from standoff import Document, StandoffError
from standoff_gate.convert.command import convert


def resource(kind, **parameters):
    def value(given):
        if isinstance(given, bool):
            return f"<boolean>{str(given).lower()}</boolean>"
        return (
            f"<holder><urlString>{given}</urlString></holder>"
            if "$" in given
            else f"<string>{given}</string>"
        )

    entries = "".join(
        f"<entry><string>{k}</string>{value(v)}</entry>" for k, v in parameters.items()
    )
    return (
        f"<pr><resourceType>gate.creole.{kind}</resourceType><resourceName>My {kind}</resourceName>"
        f"<initParams><localMap>{entries}</localMap></initParams></pr>"
    )


def application(*resources, modes=None):
    """Save resources as a conditional controller does: with their strategies, and then by path."""
    strategies = "".join(
        f"<s><runMode>{(modes or {}).get(n, 1)}</runMode><featureName>genre</featureName>"
        f"<featureValue>mail</featureValue>{one}</s>"
        for n, one in enumerate(resources)
    )
    paths = "".join(
        f'<pr reference="../../../strategiesList/localList/s[{n + 1}]/pr"/>'
        for n in range(len(resources))
    )
    return (
        f"<app><application><strategiesList><localList>{strategies}</localList></strategiesList>"
        f"<prList><localList>{paths}</localList></prList></application></app>"
    )


@pytest.fixture
def converted(tmp_path):
    files = {
        "my lists/lists.def": "city.lst:city",
        "my lists/city.lst": "Oslo",
        "more/lists.def": "city.lst:town",
        "more/city.lst": "Bodø",
        "place.jape": "Phase: P Input: Lookup Rule: R ({Lookup}):m --> :m.Place = {:m}",
        "near.jape": 'Phase: P Input: Token Place Rule: R ("near" {Place}):m --> :m.Place = {}',
        "java.jape": "Phase: P Input: Token\nRule: R ({Token}):m --> :m.Out = {}, { go(); }",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    def pipeline(saved, **options):
        (tmp_path / "app.xgapp").write_text(saved, encoding="utf-8")
        convert(tmp_path / "app.xgapp", tmp_path / "out", **options)
        return tmp_path / "out/app.yaml"

    return pipeline


TOKENISER = resource("tokeniser.DefaultTokeniser")
LISTS = resource(
    "gazetteer.DefaultGazetteer", listsURL="$relpath$my%20lists/lists.def", caseSensitive=False
)
PLACE, NEAR, JAVA = (
    resource("Transducer", grammarURL=f"$relpath${name}.jape") for name in ("place", "near", "java")
)


def test_the_pipeline_uses_the_applications_own_files_and_reports_the_rest(converted, capsys):
    more = resource("gazetteer.DefaultGazetteer", listsURL="$relpath$more/lists.def")
    reset, other = resource("annotdelete.AnnotationDeletePR"), resource("orthomatcher.OrthoMatcher")
    path = converted(
        application(reset, TOKENISER, LISTS, more, PLACE, NEAR, other, JAVA, modes={7: 2})
    )
    assert standoff.load(path)("OSLO is not near Bodø")["Place"].texts() == [
        "OSLO",
        "near Bodø",
        "Bodø",
    ]
    report = capsys.readouterr().out
    assert "My orthomatcher.OrthoMatcher: NOT MAPPED" in report
    assert "It is switched off" in report
    with pytest.raises(StandoffError, match="exists"):
        converted(application(TOKENISER))


def test_a_later_transducer_amends_an_earlier_ones_layer(converted):
    path = converted(
        application(TOKENISER, LISTS, PLACE, resource("splitter.SentenceSplitter"), NEAR)
    )
    assert standoff.load(path)("near Oslo")["AmendedPlace"].texts() == ["near Oslo", "Oslo"]


def test_a_conditional_resource_runs_on_the_same_documents(converted):
    pipeline = standoff.load(converted(application(TOKENISER, LISTS, PLACE, modes={2: 4})))
    docs = [Document("Oslo", metadata={"genre": genre}) for genre in ("mail", "news")]
    assert ["Place" in pipeline(doc) for doc in docs] == [True, False]


@pytest.mark.parametrize(("modes", "kept"), [({1: 4}, "Oslo"), ({0: 4}, "Bodø")])
def test_a_document_that_a_resource_skips_keeps_the_work_of_the_others(converted, modes, kept):
    more = resource("gazetteer.DefaultGazetteer", listsURL="$relpath$more/lists.def")
    pipeline = standoff.load(converted(application(LISTS, more, PLACE, modes=modes)))
    mail, news = (pipeline(Document("Oslo Bodø", metadata={"genre": g})) for g in ("mail", "news"))
    assert mail["Place"].texts() == ["Oslo", "Bodø"]
    assert news["Place"].texts() == [kept]


def test_tokens_that_are_copied_for_a_skipped_document_keep_their_features(converted, tmp_path):
    (tmp_path / "near.jape").write_text(
        "Phase: P Input: Token Rule: R ({Token.orth != lowercase}):m --> :m.Out = {}"
    )
    pipeline = standoff.load(converted(application(TOKENISER, TOKENISER, NEAR, modes={1: 4})))
    assert pipeline("1931")["Out"].texts() == ["1931"]


def test_java_stops_the_pipeline_until_its_comment_is_taken_up(converted):
    path = converted(application(TOKENISER, JAVA))
    with pytest.raises(StandoffError, match=r"java.jape:2: \"P.R\" has Java"):
        standoff.load(path)
    path.write_text(path.read_text().replace("# skip_java", "skip_java"))
    assert standoff.load(path)("a")["Out"].texts() == ["a"]


def test_a_plugins_lists_are_found_among_the_resources(converted, tmp_path):
    path = converted(
        application(resource("gazetteer.DefaultGazetteer")), resources=[tmp_path / "more"]
    )
    assert standoff.load(path)("Bodø")["Lookup"].texts() == ["Bodø"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("<app>\n<application>", "app.xgapp:2: it is no saved GATE application"),
        ("<GateDocument/>", "it has no <application>"),
        (
            '<a><application><prList><localList><pr reference="../../.."/>'
            "</localList></prList></application></a>",
            "nest",
        ),
        (application(resource("Other")), "none of its processing resources"),
    ],
    ids=["cut", "document", "circle", "unknown"],
)
def test_what_is_no_application_is_refused(converted, tmp_path, saved, message):
    with pytest.raises(StandoffError, match=message):
        converted(saved)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["app.gapp", "app.XGAPP", "main.jape"])
def test_gates_files_given_as_a_pipeline_point_to_convert_and_jape(name):
    with pytest.raises(StandoffError, match=r"(?=.*standoff convert)(?=.*jape)"):
        standoff.load(name)
