import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls


def test_a_word_document_is_read_with_its_changes_accepted(files):
    word = docx.Document()
    word.add_heading("Plan", 2)
    paragraph = word.add_paragraph("We sail ")
    for change in (
        "del><w:r><w:delText>never</w:delText></w:r></w:del",
        "ins><w:r><w:t>today.</w:t></w:r></w:ins",
    ):
        paragraph._p.append(parse_xml(f"<w:{change}>".replace(">", f" {nsdecls('w')}>", 1)))
    for cell, text in zip(word.add_table(1, 2).rows[0].cells, ["Monday", "closed"], strict=True):
        cell.text = text
    word.save(files.folder / "a.docx")
    doc = files.read("a.docx")
    assert doc.metadata["title"] == "Plan"
    assert [(each.text, each["level"]) for each in doc["Heading"]] == [("Plan", 2)]
    assert doc["Paragraph"].texts() == ["We sail today.", "Monday | closed"]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def math(name, **parts):
    inside = (f"<m:{key}><m:r><m:t>{text}</m:t></m:r></m:{key}>" for key, text in parts.items())
    return f"<m:oMath><m:{name}>{''.join(inside)}</m:{name}></m:oMath>"


def field(kind, inside=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'


RAISED = '<w:vertAlign w:val="superscript"/>'
STYLES = (
    '<w:style w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Draft"><w:basedOn w:val="Gone"/></w:style>'
)


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "µ"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "≥"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☑"),
        (run("m\uf0b1", '<w:rFonts w:ascii="Symbol"/>'), "µ±"),
        (run("10") + run("-", RAISED) + run("12", RAISED), "10⁻¹²"),
        (run("$250") + run("3", RAISED), "$250 ³"),
        (run("not", "<w:strike/>") + run("so", '<w:strike w:val="0"/>'), "so"),
        (run("not", '<w:rStyle w:val="Draft"/>') + run("so"), "so"),
        (math("f", num="1", den="n+1"), "1/(n+1)"),
        (math("sSup", e="10", sup="6"), "10⁶"),
        (math("rad", deg="", e="2"), "√2"),
        (math("d", e="p&lt;0.05"), "(p<0.05)"),
        (field("begin") + run("REF a") + field("separate") + run("4") + field("end"), "4"),
        (
            field("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>")
            + field("end"),
            "☒",
        ),
    ],
)
def test_a_run_reads_as_word_shows_it(files, word, xml, text):
    body = paragraph(run("Is "), xml, run(" right?"))
    assert files.read("a.docx", word(body, styles=STYLES)).text == f"Is {text} right?"


def test_what_cannot_be_read_is_named(files, word, caplog):
    unknown = '<w:r><w:sym w:font="Webdings" w:char="F041"/></w:r>'
    chart = '<w:r><w:drawing><c:chart xmlns:c="urn:c"/></w:drawing></w:r>'
    assert files.read("a.docx", word(paragraph(run("5"), unknown, chart))).text == "5\ufffd"
    assert "not read: 1 symbol, 1 chart" in caplog.text


def test_clauses_have_the_numbers_that_word_gives_them(files, word, marked):
    levels = [
        ("upperRoman", "Article %1", ""),
        ("decimal", "%1.%2", "<w:isLgl/>"),
        ("lowerLetter", "(%3)", ""),
    ]
    numbering = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/>{legal}'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (format, text, legal) in enumerate(levels)
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{numbering}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
    )

    def item(id, depth, mark=""):
        place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{id}"/></w:numPr>'
        return paragraph("" if mark else run("x"), properties=f"{place}<w:rPr>{mark}</w:rPr>")

    items = [(1, 0), (1, 1), (1, 2), (1, 2, "<w:del/>"), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)]
    doc = files.read("a.docx", word("".join(item(*each) for each in items), numbering=numbering))
    labels = ["Article I", "1.1", "(a)", "(b)", "Article II", "2.1", "Article VII", "Article VIII"]
    assert doc["Paragraph"].texts() == [f"{label} x" for label in labels]
    assert marked(doc, "ListItem", "number", "level")[1:3] == [
        ("1.1 x", "1.1", 2),
        ("(a) x", "a", 3),
    ]


def test_a_styles_numbers_and_a_cells_bullets_are_kept(files):
    word = docx.Document()
    word.add_paragraph("He pays.", "List Number")
    table = word.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text, table.cell(0, 2).text = "Both", "Last"
    for text in ("one", "two"):
        table.cell(1, 2).add_paragraph(text, "List Bullet")
    word.add_paragraph("She sails.", "List Number")
    word.save(files.folder / "a.docx")
    rows = ["1. He pays.", "Both | | Last", "| | one; two", "2. She sails."]
    assert files.read("a.docx")["Paragraph"].texts() == rows


def test_a_text_box_follows_its_paragraph_and_a_deleted_row_is_gone(files, word):
    box = f"<w:r><w:pict><w:txbxContent>{paragraph(run('Boxed.'))}</w:txbxContent></w:pict></w:r>"
    row = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph(run('Old'))}</w:tc></w:tr>"
    body = paragraph(run("It "), box, run("sails.")) + f"<w:tbl>{row}</w:tbl>"
    assert files.read("a.docx", word(body)).text == "It sails.\n\nBoxed."


def test_a_damaged_file_is_refused(files):
    assert "damaged" in files.refusal("a.docx", "no zip")


def code(text):
    return f"{field('begin')}<w:r><w:instrText>{text}</w:instrText></w:r>{field('end')}"


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (run("50 ") + code('SYMBOL 109 \\f "Symbol" \\s 12') + run("g"), "50 µg"),
        ('<w:fldSimple w:instr="SYMBOL 0xB3 \\f Symbol"/>' + run(" 65"), "≥ 65"),
        (run("2") + code("EQ \\f(1,2)"), "2 1/2"),
        (code("MACROBUTTON NoMacro Your name") + code('XE "ferry"'), "Your name"),
        (code("AUTONUM") + run(" Pay ") + code("AUTONUM"), "1. Pay 2."),
        (
            '<w:r><x:AlternateContent xmlns:x="urn:x"><x:Choice><x:symEx x:char="1F44E"/>'
            "</x:Choice><x:Fallback><w:t>👎</w:t></x:Fallback></x:AlternateContent></w:r>",
            "👎",
        ),
        ('<w:r><w:pict><v:textpath xmlns:v="urn:v" string="Sale"/></w:pict></w:r>', "Sale"),
        (
            "<m:oMath><m:r><w:rPr><w:strike/></w:rPr><m:t>4</m:t></m:r><m:r><m:t>5</m:t></m:r></m:oMath>",
            "5",
        ),
    ],
)
def test_what_word_draws_with_no_saved_text_is_read(files, word, xml, text):
    assert files.read("a.docx", word(paragraph(xml))).text == text


def test_a_field_that_cannot_be_drawn_is_named(files, word, caplog):
    files.read("a.docx", word(paragraph(run("So "), code("EQ \\r(3,x)"))))
    assert "not read: 1 equation" in caplog.text


def test_a_cell_may_hold_only_its_automatic_number(files):
    word = docx.Document()
    for row, name in zip(word.add_table(2, 2).rows, ["Ann", "Bo"], strict=True):
        row.cells[0].paragraphs[0].style, row.cells[1].text = "List Number", name
    word.save(files.folder / "a.docx")
    assert files.read("a.docx")["Paragraph"].texts() == ["1. | Ann", "2. | Bo"]


def test_a_section_says_how_its_notes_are_numbered(files, word):
    section = '<w:sectPr><w:footnotePr><w:numStart w:val="7"/></w:footnotePr></w:sectPr>'
    body = paragraph(run("So"), '<w:r><w:footnoteReference w:id="2"/></w:r>') + section
    notes = f'<w:footnote w:id="2">{paragraph(run("Yes."))}</w:footnote>'
    assert files.read("a.docx", word(body, footnotes=notes)).text == "So [7]\n\n[7] Yes."
