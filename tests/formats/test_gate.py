import json

import gatenlp
import pytest

from standoff import Document

FEATURES = {"n": 7, "big": 2**40, "x": 0.5, "yes": True, "s": " a<b ", "map": {"k": [1, "two"]}}
FORMATS = pytest.mark.parametrize("format", ["gate-xml", "bdocjs"])
OLD_FILE = """<?xml version="1.0" encoding="windows-1252"?><GateDocument>
<TextWithNodes><Node id="1"/><![CDATA[Café]]><Node id="9"/> open</TextWithNodes>
<AnnotationSet Name="Key"><Annotation Type="Shop" StartNode="1" EndNode="9"><Feature><Name>matches
</Name><Value className="java.util.ArrayList" itemClassName="java.lang.Integer">3;4</Value>
</Feature></Annotation></AnnotationSet></GateDocument>""".replace("matches\n", "matches")


def opened(report, format):
    return gatenlp.Document.load(str(report.files[0]), fmt=format.replace("-", ""))


@pytest.fixture
def from_gatenlp(files):
    doc = gatenlp.Document("Go 🚀 to Oslo\r\nnow", features=FEATURES)
    doc.annset().add(8, 12, "Place", FEATURES)
    doc.annset().add(0, 0, "Place")
    for name in ("Key", "Source", "a/b"):
        doc.annset(name).add(3, 4, "Sign", {"set": name})
    doc.save(str(files.folder / "a.bdocjs"), offset_type="j")
    return files.read("a.bdocjs")


def test_sets_become_prefixes_and_java_offsets_code_points(from_gatenlp):
    assert from_gatenlp["Source/Place"].texts() == ["", "Oslo"]
    assert from_gatenlp["Source/Place"][1].features == FEATURES | {"gate_id": 0}
    assert from_gatenlp["Key/Sign"].texts() == ["🚀"]


@FORMATS
def test_an_imported_document_survives_unchanged(files, from_gatenlp, format):
    files.assert_survives(from_gatenlp, format)


@FORMATS
def test_gatenlp_gets_back_its_sets_ids_and_features(files, from_gatenlp, format):
    doc = opened(files.export(from_gatenlp, format), format)
    assert set(doc.annset_names()) == {"", "Key", "Source", "a/b"}
    del doc.features["standoff_origin"]
    assert doc.annset().get(0).features.to_dict() == doc.features.to_dict() == FEATURES


@FORMATS
def test_gatenlp_sees_the_same_covered_text(files, annotated, format):
    report = files.export(annotated, format)
    doc = opened(report, format)
    for name, layer in annotated.layers.items():
        assert [doc[each] for each in doc.annset().with_type(name)] == layer.texts()
    oslo = doc.annset().with_type("Token").startingat(8).first()
    assert doc[doc.annset().get(oslo.features["head"])] == "Go"
    assert list(report.losses) == ['references to "Token" are written as plain annotation ids']


@FORMATS
def test_steps_do_not_mix_with_the_users_unnamed_set(files, from_gatenlp, format):
    from_gatenlp.add("Place", 0, 2)
    back, _ = files.again(from_gatenlp, format)
    assert (len(back["Source/Place"]), back["Standoff/Place"].texts()) == (2, ["Go"])


def test_gate_xml_counts_an_emoji_twice(files, annotated):
    xml = files.export(annotated, "gate-xml").files[0].read_text("utf-8")
    assert 'Type="Entity" StartNode="9" EndNode="13"' in xml


@FORMATS
def test_gaps_and_records_are_reported(files, format):
    doc = Document("a b c")
    doc.layer("Pair").add_fragments([(0, 1), (4, 5)])
    doc.add_record("Centroid", size=3)
    back, losses = files.again(doc, format)
    assert back["Source/Pair"].texts() == ["a c"]
    assert "discontinuous" in losses
    assert '"Centroid" is left out' in losses


def test_the_oldest_files_have_no_ids_or_classes(files):
    [shop] = files.read("a.xml", OLD_FILE.encode("cp1252"))["Key/Shop"]
    assert (shop.text, shop.features) == ("Café", {"matches": [3, 4], "gate_id": 0})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"end": 99}, "0-99 is no span"),
        ({"end": "2"}, "whole number"),
        ({"features": 3}, "wrong form"),
    ],
)
def test_a_bad_annotation_is_refused_with_its_cause(files, change, cause):
    annotation = {"type": "A", "start": 0, "end": 2, "id": 0} | change
    bdoc = {"text": "Go", "annotation_sets": {"": {"annotations": [annotation]}}}
    assert cause in files.refusal("a.bdocjs", json.dumps(bdoc))


@FORMATS
def test_an_unsigned_hash_goes_back_as_the_same_number(files, format):
    annotation = {"type": "A", "start": 0, "end": 2, "id": 0, "features": {"orth": 2**64 - 1}}
    bdoc = {"text": "Go", "annotation_sets": {"": {"annotations": [annotation]}}}
    files.assert_survives(files.read("a.bdocjs", json.dumps(bdoc)), format)
    assert "@integer" not in next((files.folder / "out").iterdir()).read_text()


def test_a_null_key_goes_back_as_null(files):
    matches = (
        "<?xml version='1.1'?><gate.corpora.ObjectWrapper><value class='map'><entry><null/>"
        "<list><string>a&#xc;b</string></list></entry></value></gate.corpora.ObjectWrapper>"
    )
    doc = files.read(
        "a.xml",
        "<GateDocument><GateDocumentFeatures><Feature><Name>MatchesAnnots</Name>"
        f'<Value className="gate.corpora.ObjectWrapper"><![CDATA[{matches}]]></Value></Feature>'
        "</GateDocumentFeatures><TextWithNodes>Go</TextWithNodes></GateDocument>",
    )
    assert doc.metadata == {"MatchesAnnots": {"@null": ["a\x0cb"]}}
    assert "entry&gt;&lt;null&gt;" in files.export(doc, "gate-xml").files[0].read_text()


def test_gates_relations_are_kept_as_records(files):
    relations = """<RelationSet Name="Key"><Relation Id="7" Type="coref" Members="0;3"><UserData/>
    <Feature><Name>by</Name><Value>Ann</Value></Feature></Relation></RelationSet></GateDocument>"""
    doc = files.read("a.xml", OLD_FILE.replace("</GateDocument>", relations).encode("cp1252"))
    [relation] = doc.records("Key/GateRelation")
    assert relation.features == {"by": "Ann", "type": "coref", "members": [0, 3], "gate_id": 7}


def test_bdocjs_is_known_as_plain_json_in_any_layout(files):
    sets = {"": {"annotations": [{"type": "Name", "start": 0, "end": 3, "id": 0}]}}
    content = json.dumps({"text": "Ann left", "annotation_sets": sets}, indent=2)
    assert files.read("a.json", content)["Source/Name"].texts() == ["Ann"]
