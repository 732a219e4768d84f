import pytest


@pytest.mark.parametrize("indent", ["", "\n  "])
def test_xml_elements_become_annotations_whatever_the_layout(files, indent):
    parts = [
        "<title>Ferry</title>",
        '<body>To <place kind="town">Os</place>lo.</body>',
        "<by>Bo</by>",
    ]
    doc = files.read("a.xml", f"<news>{indent}{indent.join(parts)}</news>")
    assert (doc.text, doc.metadata) == ("Ferry\n\nTo Oslo.\n\nBo", {"title": "Ferry"})
    assert [(each.text, each.features) for each in doc["Source/place"]] == [
        ("Os", {"kind": "town"})
    ]
    assert doc["Heading"].texts() == ["Ferry"]
    assert doc["Paragraph"].texts() == ["To Oslo.", "Bo"]


def test_a_tei_header_is_metadata_and_not_text(files):
    doc = files.read(
        "a.xml",
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Tale'
        '</title></titleStmt></fileDesc></teiHeader><text><p><s><w xml:id="w1">Go</w><pc>!</pc></s>'
        "<s><w>Now</w><lb/><w>then</w></s></p></text></TEI>",
    )
    assert (doc.text, doc.metadata) == ("Go! Now then", {"title": "Tale"})
    assert doc["Source/s"].texts() == ["Go!", "Now then"]
    assert doc["Source/w"][0]["id"] == "w1"


def test_xml_loads_no_external_entity(files):
    private = files.write("private.txt", "hidden words")
    xml = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{private.as_uri()}">]><a>&x;</a>'
    cause = files.refusal("a.xml", xml)
    assert "never loaded" in cause
    assert "hidden words" not in cause


def test_xml_entities_may_not_multiply_without_limit(files):
    assert files.read("a.xml", '<!DOCTYPE a [<!ENTITY e "é">]><a>caf&e;</a>').text == "café"
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    xml = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>'
    assert "amplification" in files.refusal("a.xml", xml)


def test_broken_or_bottomless_xml_is_refused_with_its_place(files):
    assert "line 2" in files.refusal("a.xml", "<a>\n<b></a>")
    assert "depth" in files.refusal("a.xml", "<a>" * 5000 + "</a>" * 5000)


def test_a_layer_of_almost_empty_columns_is_refused(files):
    elements = "".join(f'<e k{number % 1000}="1"/>' for number in range(12_000))
    assert "Split the file" in files.refusal("a.xml", f"<a>{elements}</a>")


def test_tei_reads_as_its_edition_would_be_printed(files, marked):
    doc = files.read(
        "a.xml",
        '<text><pb n="7"/><p>It was <choice><sic>teh</sic><corr>the</corr></choice> 10'
        '<hi rend="sup">3</hi><note n="a">By Bo.</note> days<pb n="8"/> <fw>TALES</fw> of May.</p>'
        '<list rend="numbered"><item><p>Sail</p></item></list><table><row role="label"><cell>Day'
        "</cell><cell>Fare</cell></row><row><cell/><cell><p>2</p></cell></row></table></text>",
    )
    assert doc["Paragraph"].texts() == [
        "It was the 10³ [a] days of May.",
        "1. Sail",
        "Day | Fare",
        "| 2",
        "[a] By Bo.",
    ]
    assert doc["Source/sic"][0]["omitted"] == "teh"
    assert marked(doc, "Note") == ["[a] By Bo."]
    assert marked(doc, "ListItem", "number") == [("1. Sail", 1)]
    assert marked(doc, "Cell", "column", "header")[-1] == ("2", 2, "Fare")
    assert marked(doc, "Page", "number")[0] == ("It was the 10³ [a] days", 7)


def test_the_fields_of_data_are_not_taken_for_markup(files):
    doc = files.read("a.xml", "<order><sub>12</sub><del>Friday</del><note>Ring.</note></order>")
    assert doc.text == "12\n\nFriday\n\nRing."
    doc = files.read("a.xml", "<pupil><math><grade>A</grade></math><fw>1.2</fw></pupil>")
    assert doc.text == "A\n\n1.2"


def test_a_declared_encoding_is_read_as_a_browser_reads_it(files):
    xml = '<?xml version="1.0" encoding="ISO-8859-1"?><p>It’s 5 €.</p>'
    assert files.read("a.xml", xml.encode("cp1252")).text == "It’s 5 €."


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ('<p>It is $250<xref ref-type="fn"><sup>3</sup></xref>.</p>', "It is $250 [3]."),
        ('<p>It is 45<xref ref-type="bibr">12</xref>.</p>', "It is 45 [12]."),
        ("<p>It<fn><p>A ship.</p></fn> sails.</p>", "It [1] sails.\n\n[1] A ship."),
        ("<para>It sails<indexterm><primary>ship</primary></indexterm>.</para>", "It sails."),
        ("<p>By <name><surname>Lee</surname><given>Ann</given></name>.</p>", "By Lee Ann."),
        ("<p>one<break/>two</p>", "one two"),
        ('<p>It may <span style="display:none">not</span> sail.</p>', "It may sail."),
        (
            "<p>So <alternatives><tex-math>\\pi</tex-math>"
            "<math><mi>π</mi></math></alternatives></p>",
            "So π",
        ),
        (
            "<table><tr><td><b>10</b><sup>6</sup></td><td><del>4</del></td><td>5</td></tr></table>",
            "10⁶ | | 5",
        ),
        ('<list list-type="alpha-lower"><list-item><p>Pay</p></list-item></list>', "a. Pay"),
    ],
)
def test_an_article_reads_as_a_journal_prints_it(files, xml, text):
    assert files.read("a.xml", f"<article>{xml}</article>").text == text


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ("<hi>北</hi>\n京的<lb/>“\n航班”", "北京的“航班”"),
        ("北 <hi>京</hi>", "北 京"),
        ('har\n  <lb break="no"/>bour<lb/>wall', "harbour wall"),
    ],
)
def test_a_wrap_inside_a_word_leaves_no_space(files, xml, text):
    assert files.read("a.xml", f"<text><p>{xml}</p></text>").text == text


def test_newswire_keeps_its_powers_and_comparisons(files):
    text = "10<SUP>6</SUP> cells,&QL;50 &mgr;g,<BR>a<b and c>d"
    doc = files.read("a.sgml", f"<DOC><DOCNO>1</DOCNO><TEXT>{text}</TEXT></DOC>")
    assert doc.text == "10⁶ cells, 50 &mgr;g, a<b and c>d"
