import pytest

PAGE = """<!DOCTYPE html><html><head><title>Ferry stops</title>
<meta property="article:published_time" content="2024-03-14T09:00:00Z"><script>var a;</script>
</head><body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<div class="cookie-banner"><p>We use cookies to improve your visit to this site.</p></div>
<h1>Ferry stops</h1><p>The <a href="f">ferry</a> stop<i>ped</i>.<br>It rained.</p>
<ul><li>Buses run</li><li>Trains wait</li></ul><div>Tickets stay valid.</div>
<table><tr><td>Monday</td><td>closed</td></tr></table>
<footer><p>All rights reserved by the publisher.</p></footer></body></html>"""


def test_a_page_gives_its_main_content_title_and_date(files):
    doc = files.read("a.html", PAGE)
    assert doc.metadata == {"title": "Ferry stops", "date": "2024-03-14"}
    assert [(each.text, each["level"]) for each in doc["Heading"]] == [("Ferry stops", 1)]
    assert doc["Paragraph"].texts() == [
        "The ferry stopped.\nIt rained.",
        "Buses run",
        "Trains wait",
        "Tickets stay valid.",
        "Monday | closed",
    ]


def test_the_whole_page_can_be_asked_for(files):
    text = files.read("a.html", PAGE, format="html-all").text
    assert "Home Sport" in text
    assert "var a" not in text


@pytest.mark.parametrize(
    "html",
    [
        "<p>It fell.</p><p>Banks shut.</p>",
        "<div>It fell.</div><div>Banks shut.</div>",
        "It fell.<br><br>Banks shut.",
        "<font>It fell.<p>Banks shut.</font>",
    ],
)
def test_adjacent_blocks_stay_apart(files, html):
    assert files.read("a.html", html)["Paragraph"].texts() == ["It fell.", "Banks shut."]


def test_a_page_is_decoded_as_it_declares(files):
    page = '<meta charset="iso-8859-1"><p>A “café”.</p>'.encode("cp1252")
    assert files.read("a.html", page).text == "A “café”."


def test_a_page_nested_too_deep_is_refused_not_cut_short(files):
    assert "nest" in files.refusal("a.html", "<div>" * 5000 + "Deep." + "</div>" * 5000)


def test_markdown_loses_its_markup_and_keeps_its_structure(files):
    doc = files.read(
        "a.md",
        "---\ntitle: Notes\ndate: 2024-03-14\n---\n## The *plan*\n\n"
        "See [the\nmap](m.png) `now`.\n\n"
        "- one\n- two\n\n```\ncode()\n```\n\n|a|b|\n|-|-|\n|1|2|\n\n<p>Raw &amp; ready.</p>\n",
    )
    assert doc.metadata == {"title": "Notes", "date": "2024-03-14"}
    assert [(each.text, each["level"]) for each in doc["Heading"]] == [("The plan", 2)]
    paragraphs = ["See the map now.", "one", "two", "code()", "a | b", "1 | 2", "Raw & ready."]
    assert doc["Paragraph"].texts() == paragraphs


def test_markdown_nested_too_deep_is_refused_not_cut_short(files):
    assert "nest" in files.refusal("a.md", ">" * 500 + " Deep.")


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


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ('3 May | in <a href="a">Boats</a> | <a href="b">Comments</a>', False),
        ("Follow the Coast Herald on Instagram for more.", False),
        ("Sign up for our morning newsletter.", False),
        ("Copyright 2024 Coast Herald", False),
        ("Coast Herald. All rights reserved.", False),
        ("Copyright law changed in 2024.", True),
        ("Follow the signs on the quay.", True),
        ('Signs say <a href="a">in</a> | <a href="b">out</a> | wait, and nothing else.', True),
    ],
)
def test_a_sites_own_lines_are_left_out_of_an_article(files, line, kept):
    page = f"<article><p>The ferry stopped.</p><p>{line}</p><p>It rained.</p></article>"
    assert len(files.read("a.html", page)["Paragraph"]) == 2 + kept


def test_markdown_is_read_up_to_its_limit_of_nesting(files):
    lines = ["  " * depth + f"- {depth}\n" for depth in range(51)]
    assert files.read("a.md", "".join(lines[:50])).text.endswith("49")
    assert "nest" in files.refusal("a.md", "".join(lines))
    assert "nest" in files.refusal("a.md", "---\na: " + "[" * 60 + "]" * 60 + "\n---\nText.")


def test_a_layer_of_almost_empty_columns_is_refused(files):
    elements = "".join(f'<e k{number % 1000}="1"/>' for number in range(12_000))
    assert "Split the file" in files.refusal("a.xml", f"<a>{elements}</a>")
