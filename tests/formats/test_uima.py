import cassis
import pytest

from standoff import Document


def opened(folder, name="a.xmi"):
    return cassis.load_cas_from_xmi(
        folder / name, cassis.load_typesystem(folder / "TypeSystem.xml")
    )


@pytest.fixture
def cas(files):
    types = cassis.TypeSystem()
    named = types.create_type("org.example.Named")
    types.create_feature(named, "score", "uima.cas.Double")
    place = types.create_type("org.example.Place", named.name)
    types.create_feature(place, "names", "uima.cas.StringArray")
    link = types.create_type("org.example.Link", "uima.cas.TOP")
    types.create_feature(link, "target", place)
    trip = types.create_type("org.example.Trip")
    types.create_feature(trip, "stops", "uima.cas.FSArray", elementType=link)
    cas = cassis.Cas(types, sofa_string="Go 🚀 to Oslo\r\nnow", document_language="en")
    names = types.get_type("uima.cas.StringArray")(elements=["Oslo city", "Christiania"])
    cas.add(oslo := place(begin=8, end=12, score=0.5, names=names))
    stops = types.get_type("uima.cas.FSArray")(elements=[link(target=oslo)])
    cas.add(trip(begin=0, end=12, stops=stops))
    cas.to_xmi(files.folder / "a.xmi")
    types.to_xml(files.folder / "TypeSystem.xml")
    return cas


def test_the_type_system_gives_numbers_lists_and_references(files, cas):
    doc = files.read(".")
    oslo = doc["Source/Trip"][0]["stops"][0]["target"]
    assert (oslo.start, oslo.end, oslo["score"]) == (8, 12, 0.5)
    assert oslo["names"] == ["Oslo city", "Christiania"]
    assert doc.metadata["language"] == "en"


def test_an_imported_cas_survives_unchanged(files, cas):
    files.assert_survives(files.read("a.xmi"), "xmi")
    back = opened(files.folder / "out")
    [oslo] = back.select("org.example.Named")
    assert back.select("org.example.Trip")[0].stops.elements[0].target is oslo
    assert not back.select("org.example.Link")


def test_a_file_without_its_type_system_imports_and_goes_back_intact(files, cas, caplog):
    moved = (files.folder / "TypeSystem.xml").rename(files.folder / "elsewhere.xml")
    doc = files.read("a.xmi")
    assert (doc["Source/Place"].texts(), doc["Source/Place"][0]["score"]) == (["Oslo"], "0.5")
    assert "--type-system" in caplog.text
    files.assert_survives(doc, "xmi")
    typed = files.read("out/a.xmi", type_system=moved)
    assert typed["Source/Trip"][0]["stops"][0]["target"].text == "Oslo"


def test_the_json_form_is_read_and_goes_out_as_xmi(files, cas):
    doc = files.read("a.json", cas.to_json())
    assert doc["Source/Trip"][0]["stops"]["elements"][0]["target"].text == "Oslo"
    files.assert_survives(doc, "xmi")


def test_each_view_is_a_document(files, cas):
    view = cas.create_view("German")
    view.sofa_string = "Nach Oslo"
    view.add(cas.typesystem.get_type("org.example.Place")(begin=5, end=9))
    first, second = files.items("a.xmi", cas.to_xmi())
    assert (second.id, second["Source/Place"].texts()) == ("a.xmi#German", ["Oslo"])
    assert len(first["Source/Place"]) == 1


def test_a_cas_with_no_text_is_refused(files):
    assert "no text" in files.refusal("a.xmi", cassis.Cas().to_xmi())


def test_cassis_sees_the_same_covered_text_and_heads(files, annotated):
    report = files.export(annotated, "xmi")
    cas = opened(files.folder / "out", "trip.xmi")
    for name, layer in annotated.layers.items():
        assert [each.get_covered_text() for each in cas.select(f"standoff.{name}")] == layer.texts()
    assert cas.select("standoff.Token")[3].head.get_covered_text() == "Go"
    assert 'begin="9" end="13" label="GPE"' in (files.folder / "out/trip.xmi").read_text("utf-8")
    assert not report.losses


def test_names_and_values_that_uima_has_no_form_for_come_back(files):
    doc = Document("a b c", id="a", metadata={"language": "en", "tags": ["x"]})
    pair = doc.layer("My set/2-part").add_fragments([(0, 1), (4, 5)], **{"class": 1, "end": "x"})
    doc.add("Other", 0, 1, about={"pair": pair}, none=[])
    back, losses = files.again(doc, "xmi")
    pair = back["Source/Other"][0]["about"]["pair"]
    assert (pair.table.name, pair.text, pair["class"], pair["end"]) == (
        "My set/2-part",
        "a c",
        1,
        "x",
    )
    assert (back.metadata, back["Source/Other"][0]["none"], losses) == (doc.metadata, [], "")
    assert len(opened(files.folder / "out").select("standoff.Other")) == 1


def test_documents_whose_types_clash_each_stay_readable(files):
    documents = [Document("a", id=id) for id in "abc"]
    for doc, value in zip(documents, [1, 0.5, "high"], strict=True):
        doc.add("Mark", 0, 1, score=value)
    files.export(documents, "xmi")
    assert [doc["Source/Mark"][0]["score"] for doc in files.items("out")] == [1, 0.5, "high"]


@pytest.mark.parametrize("format", ["xmi", "gate-xml"])
def test_a_control_character_is_substituted_at_equal_length(files, format):
    doc = Document("one\x0ctwo")
    doc.add("Word", 4, 7)
    back, losses = files.again(doc, format)
    assert (back.text, back["Source/Word"].texts()) == ("one two", ["two"])
    assert "control characters" in losses


def test_a_file_that_was_cut_short_is_refused(files, cas):
    xmi = cas.to_xmi()
    assert "cannot be read as XML" in files.refusal("a.xmi", xmi[: xmi.index("<cas:View")])


def test_xml_1_1_keeps_its_control_characters(files, cas):
    xmi = cas.to_xmi().replace("1.0", "1.1", 1).replace(" to ", "&#12;to&#x1B;")
    doc = files.read("a.xmi", xmi)
    assert (doc.text, doc["Source/Place"].texts()) == ("Go 🚀\x0cto\x1bOslo\r\nnow", ["Oslo"])


def test_a_detected_language_is_written(files):
    text = "Der Zug fährt heute nicht nach Berlin, weil die Strecke seit gestern gesperrt ist."
    files.assert_survives(files.read("a.txt", text), "xmi")
    assert opened(files.folder / "out").document_language == "de"
