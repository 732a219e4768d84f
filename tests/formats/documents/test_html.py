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


@pytest.mark.parametrize("second", ["<p>Buses run.", "<html><body>Buses run.</body></html>"])
def test_text_after_the_end_of_the_page_is_read_as_browsers_show_it(files, second):
    page = f"<html><body><p>It is shut.</p></body></HTML>{second}"
    assert files.read("a.html", page).text == "It is shut.\n\nBuses run."


def test_prose_in_the_main_content_stays_whatever_its_class(files):
    page = '<main><p>Ten came.</p><div class="consent"><p>All signed.</p></div><p>Two left.</main>'
    assert "All signed." in files.read("a.html", page).text


def test_a_page_nested_too_deep_is_refused_not_cut_short(files):
    assert "nest" in files.refusal("a.html", "<div>" * 5000 + "Deep." + "</div>" * 5000)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ('3 May | in <a href="a">Boats</a> | <a href="b">Comments</a>', False),
        ("Follow the Coast Herald on Instagram for more.", False),
        ("Sign up for our morning newsletter.", False),
        ("Copyright 2024 Coast Herald", False),
        ("Coast Herald. All rights reserved.", False),
        ("Copyright law changed in 2024.", True),
        ("Copyright 1976 was the act that changed the term.", True),
        ("(c) 2019 and each later year shall count double.", True),
        ("(c) 2019 Annual Report.", True),
        ("Copyright 2024 by the Coast Herald", False),
        ("Follow the signs on the quay.", True),
        ('Signs say <a href="a">in</a> | <a href="b">out</a> | wait, and nothing else.', True),
    ],
)
def test_a_sites_own_lines_are_left_out_of_an_article(files, line, kept):
    page = f"<article><p>The ferry stopped.</p><p>{line}</p><p>It rained.</p></article>"
    assert len(files.read("a.html", page)["Paragraph"]) == 2 + kept


def article(html, head=""):
    prose = "<p>The harbour board met on Monday to review the winter timetable, as planned.</p>"
    return f'{head}<nav><a href="/">Home</a></nav><article>{prose}{html}{prose}</article>'


def inside(doc):
    return doc.text.split("\n\n")[1:-1]


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        (
            '<p><a href="a">The board has published its report</a>.</p>',
            ["The board has published its report."],
        ),
        ("<figure><img><figcaption>The pier.</figcaption></figure>", ["The pier."]),
        ("<details><summary>Refunds</summary>Ten days</details>", ["Refunds", "Ten days"]),
        ('<aside class="warning">Mind <a href="a">the</a> gap.</aside>', ["Mind the gap."]),
        ('<div class="tabs"><div class="tab">Linux: run make.</div></div>', ["Linux: run make."]),
        ("<dl><dt>Fare</dt><dd>Two pounds</dd></dl>", ["Fare", "Two pounds"]),
        ('<div class="summary">Fares rise</div>', ["Fares rise"]),
        ('<div class="top"><div><h2 class="title">Fares</h2></div></div>', ["Fares"]),
        ('<ul class="related"><li><a href="a">Ten best piers</a></li></ul>', []),
        ("<table><tr><td><ul><li>one<li>two</ul><td>40<br>60</table>", ["one; two | 40; 60"]),
        (
            "<table><tr><td><h2>Fares</h2><p>They rise.<td><p>Sail.</table>",
            ["Fares", "They rise.", "Sail."],
        ),
        (
            '<ol type="a"><li>Pay<li value="4">Sail<ul><li>Fast</ul></ol>',
            ["a. Pay", "d. Sail", "Fast"],
        ),
        (
            '<ol reversed style="list-style: upper-roman"><li>Pay<li>Sail</ol>',
            ["II. Pay", "I. Sail"],
        ),
        (
            '<p>It may <span style="display: none">not</span> <b hidden>ever</b> sail.',
            ["It may sail."],
        ),
        ('<p>It is <b style="text-decoration:line-through">£40</b>£25.', ["It is £25."]),
        ('<p>Give 50 <font face="Symbol">m</font>g.', ["Give 50 µg."]),
        ('<p>We <img alt="love" src="a"> Oslo <embed src="a"> a lot.', ["We love Oslo a lot."]),
        ('<ul><li><input type="checkbox" checked> Paid</ul>', ["[x] Paid"]),
        (
            "<p>Ann Lee<br>Bo Berg</p><pre>a  b\n c\n\nd</pre>",
            ["Ann Lee\nBo Berg", "a  b\n c", "d"],
        ),
    ],
)
def test_an_article_has_what_a_browser_shows_in_it(files, html, blocks):
    assert inside(files.read("a.html", article(html))) == blocks


def test_a_table_of_links_is_kept(files):
    row = '<tr><td><a href="a">Northern island route</a><td><a href="b">Coastal Shipping</a>'
    doc = files.read("a.html", article(f"<table>{row * 6}</table>"))
    assert inside(doc) == ["Northern island route | Coastal Shipping"] * 6


@pytest.mark.parametrize(
    ("sheet", "text"),
    [
        (".a { display: none }", "It is 10."),
        ("span.a{text-decoration:line-through}", "It is 10."),
        (".a { vertical-align: super }", "It is 10⁶."),
        ("@media print { .a { display: none } }", "It is 106."),
        (".a { display: none } p .b { display: inline }", "It is 106."),
        (".a { display: none } .open .b { display: inline }", "It is 10."),
        (".a { display: none } p:hover .b { display: inline }", "It is 106."),
        ("p > .a.b { text-decoration: line-through } .a { text-decoration: none }", "It is 10."),
        ("body > .a, .a.c { display: none }", "It is 106."),
        ("span { position: relative; top: -0.5em }", "It is 10⁶."),
        (".a { vertical-align: top; font-size: 70% }", "It is 10⁶."),
        (".a { font-size: 0 }", "It is 10."),
        ("/* .a { display: none } */ p.a, .c .a { display: none }", "It is 106."),
    ],
)
def test_a_style_sheet_counts_only_where_it_is_certain(files, sheet, text):
    page = f'<style>{sheet}</style><p>It is 10<span class="a b">6</span>.'
    assert files.read("a.html", page).text == text


def test_a_note_is_found_by_its_link_and_keeps_one_mark(files, marked):
    page = article(
        '<p>It rose<a href="#_ftn1" name="r">[1]</a> by 5<sup><a href="#b">2</a></sup>.'
    ) + (
        '<div><p><a href="#r" name="_ftn1">[1]</a> In May.</div>'
        '<aside class="footnotes"><ol><li id="b">Or 6. <a href="#r">↩</a></ol></aside>'
    )
    doc = files.read("a.html", page)
    assert "It rose [1] by 5 [2]." in doc.text
    assert marked(doc, "Note", "mark") == [("[1] In May.", "1"), ("[2] Or 6.", "2")]


def test_a_frame_in_an_article_is_named(files, caplog):
    files.read("a.html", article('<iframe src="chart"></iframe>'))
    assert "not read: 1 frame" in caplog.text


def test_a_page_with_no_body_tag_keeps_its_text(files):
    assert files.read("a.html", "<title>A</title><main><p>It fell.</p></main>").text == "It fell."


def test_a_page_is_read_up_to_its_limit_of_nesting(files):
    assert files.read("a.html", "<ul><li>" * 120 + "Deep.").text == "Deep."


def test_a_table_too_wide_is_refused(files):
    assert "1,000 columns" in files.refusal("a.html", '<table><tr><td colspan="9999">a<td>b')


@pytest.mark.parametrize(
    ("head", "encoding", "text"),
    [
        ('<!-- <meta charset="iso-8859-1"> --><meta charset="utf-8">', "utf-8", "café"),
        ('<meta name="about" content="charset=latin1"><meta charset=utf-8>', "utf-8", "café"),
        ('<meta content="text/html; charset=gb2312" http-equiv="Content-Type">', "gb18030", "镕€"),
        ('<meta charset="nonsense"><meta charset="shift_jis"/>', "cp932", "①髙"),
    ],
)
def test_the_declaration_is_found_as_a_browser_finds_it(files, head, encoding, text):
    assert files.read("a.html", f"{head}<p>{text}".encode(encoding)).text == text


def test_a_wrong_declaration_is_refused_until_the_encoding_is_given(files):
    assert "--encoding" in files.refusal("a.html", '<meta charset="utf-8">café'.encode("cp1252"))
    assert files.read("a.html", encoding="cp1252").text == "café"


def test_a_stray_byte_is_marked_and_named(files, caplog):
    doc = files.read("a.html", f'<meta charset="utf-8">{"é" * 50}'.encode() + b"\xff")
    assert doc.text == "é" * 50 + "\ufffd"
    assert "1 of its characters" in caplog.text


OFF_SCREEN = 'style="position:absolute;clip:rect(0,0,0,0)"'


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        ('<p>10<sup style="vertical-align:baseline">6</sup> cells', ["10⁶ cells"]),
        ('<p>page 45<sup><a href="refs.html">12</a></sup>', ["page 45 [12]"]),
        ('<p><a href="million.html">10<sup>6</sup></a> cells', ["10⁶ cells"]),
        ("<pre>x<sup>2</sup>\ny</pre>", ["x²\ny"]),
        ("<p><math><mtext>if <b>so</b></mtext><mo>:</mo><ci>x</ci></math>", ["if so:x"]),
        (f"<p>1<span {OFF_SCREEN}>/</span>2<span {OFF_SCREEN}>new window</span>", ["1/2"]),
        ('<div style="max-height:0;overflow:hidden">Preview</div><p>Yes', ["Yes"]),
        ('<div style="display:flex"><span>25</span><span>30</span></div>', ["25 30"]),
        ('<div>The <div style="display:inline">ship</div> sails.</div>', ["The ship sails."]),
        ('<table><tr><td>a<td style="text-decoration:line-through">4<td>9</table>', ["a | | 9"]),
        (
            '<table><tr><th>Drug<th>Safe<tr><td>A<td><img alt="Yes"></table>',
            ["Drug | Safe", "A | Yes"],
        ),
        (
            '<div role="table"><div role="row"><span role="cell">1</span>'
            '<span role="cell">2</span></div></div>',
            ["1 | 2"],
        ),
        ('<ol><li style="text-decoration:line-through">Old<li>New</ol>', ["2. New"]),
        (
            "<style>.c { list-style: none } .c > li:before {"
            " content: '(' counter(n, lower-alpha) ') ' }"
            '</style><ol class="c" start="2"><li>Pay</ol>',
            ["(b) Pay"],
        ),
        (
            '<style>ol { list-style: none } li::before { content: counters(n, ".") " " }</style>'
            "<ol><li>Pay<ol><li>Now</ol></ol>",
            ["1 Pay", "1.1 Now"],
        ),
        ('<p><font face="Symbol">a<font face="Arial">-blocker</font></font>', ["α-blocker"]),
        ('<p><span style="mso-list:Ignore">o <span> </span></span>Pears', ["Pears"]),
        ("<p><select><option>red<option selected>blue</select>", ["blue"]),
        ("<p><math><mi>sin</mi><mo>&#x2061;</mo><mi>x</mi></math>", ["sin x"]),
        (
            "<p><math><mmultiscripts><mi>C</mi><mprescripts></mprescripts><none></none><mn>14</mn>"
            "</mmultiscripts></math>",
            ["¹⁴C"],
        ),
        (
            '<p>So <span><span style="display:none"><math><mn>5</mn></math></span>'
            '<img class="mwe-math-fallback-image-inline" alt="{5}"></span>.',
            ["So 5."],
        ),
    ],
)
def test_styles_and_roles_read_as_a_browser_shows_them(files, html, blocks):
    assert files.read("a.html", html, format="html-all")["Paragraph"].texts() == blocks


@pytest.mark.parametrize(
    "opening",
    [
        '<section id="related-work"><h2>Related work</h2>',
        '<section id="navigation"><h2>2. Navigation</h2>',
        '<section class="consent-form">',
    ],
)
def test_a_section_is_not_furniture_for_its_subject(files, opening):
    text = "Ships steer by the north light when they enter the harbour."
    assert text in files.read("a.html", article(f"{opening}<p>{text}</p></section>")).text


def test_a_wrapper_around_most_of_the_text_is_not_furniture(files):
    prose = "<p>The harbour board met on Monday to review the winter timetable.</p>" * 20
    doc = files.read("a.html", f'<h1>Board</h1><div class="layout sidebar">{prose}</div>')
    assert len(doc["Paragraph"]) == 20
