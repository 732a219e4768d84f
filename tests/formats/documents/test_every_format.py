"""One rule for all readers: each case is read in every format that can hold it."""

from html import escape
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from standoff import InputFile
from standoff.io.inputs import reader_for

BEFORE = "The harbour board met on Monday to review the winter timetable for the islands."
AFTER = "The board will meet again in March, when it expects to have the first figures."


def read(name, content):
    data = content.encode() if isinstance(content, str) else content
    file = InputFile(name, name, lambda: BytesIO(data))
    [doc] = reader_for(file).read(file)
    return doc


def article(html):
    return f'<nav><a href="/">Home</a></nav><article><p>{BEFORE}</p>{html}<p>{AFTER}</p></article>'


CARRIERS = {
    "a.html": article,
    "a.md": lambda html: f"{BEFORE}\n\n{html}\n\n{AFTER}",
    "a.eml": lambda html: f"Content-Type: text/html\n\n{article(html).partition('</nav>')[2]}",
    "a.xml": lambda html: f"<body><p>{BEFORE}</p>{html}<p>{AFTER}</p></body>",
}
MARKUP = {
    "<p>It held 10<sup>6</sup> cells.</p>": "It held 10⁶ cells.",
    "<p>H<sub>2</sub>O, 4 m<sup>2</sup>, 10<sup>-3</sup>, 2<sup>0.5</sup></p>": (
        "H₂O, 4 m², 10⁻³, 2^0.5"
    ),
    "<p>On the 1<sup>st</sup> it cost $250<sup>3</sup>.<sup>4</sup> Lund<sup>a</sup> paid.</p>": (
        "On the 1st it cost $250 ³. ⁴ Lund ᵃ paid."
    ),
    '<p>It shut on <time>2 May</time>, said <span class="author">Ann Lee</span>.</p>': (
        "It shut on 2 May, said Ann Lee."
    ),
    '<p>See the <span class="menu">menu</span> and <a class="share" href="a">share</a> it.</p>': (
        "See the menu and share it."
    ),
    "<p>It is <del>£40</del><ins>£25</ins> and <strike>open</strike> shut.</p>": (
        "It is £25 and shut."
    ),
    "<p>At <math><mi>p</mi><mo>&lt;</mo><mn>0.05</mn></math> in <math><mn>2</mn><mfrac><mn>1</mn>"
    "<mn>2</mn></mfrac></math> days.</p>": "At p<0.05 in 2 1/2 days.",
    "<p>Take <math><mfrac><mrow><mi>a</mi><mo>+</mo><msup><mi>b</mi><mn>2</mn></msup></mrow>"
    "<msqrt><mi>n</mi></msqrt></mfrac></math>.</p>": "Take (a+b²)/(√n).",
    "<p>所有开往北\n京的航班。</p>": "所有开往北京的航班。",
    "<p>서울\n특별시</p>": "서울 특별시",
    "<p>Ber\xadgen and Oslo\u200b.</p>": "Ber\xadgen and Oslo\u200b.",
    '<ol start="4"><li>He pays.</li><li>She sails.</li></ol>': "4. He pays.\n\n5. She sails.",
    "<table><tr><th>Drug</th><th>Morning</th><th>Evening</th></tr>"
    "<tr><td>Aspirin</td><td></td><td>75</td></tr></table>": (
        "Drug | Morning | Evening\n\nAspirin | | 75"
    ),
    '<table><tr><td rowspan="2">A</td><td colspan="2">B</td><td>C</td></tr>'
    '<tr><td><a href="a">d</a></td><td>e</td><td>f</td></tr></table>': "A | B | | C\n\n| d | e | f",
}


@pytest.mark.parametrize("name", CARRIERS)
@pytest.mark.parametrize("html", MARKUP, ids=MARKUP.values())
def test_markup_reads_as_it_is_shown(name, html):
    assert read(name, CARRIERS[name](html)).text == f"{BEFORE}\n\n{MARKUP[html]}\n\n{AFTER}"


# A document is a list of blocks, and a line is a list of (mark, word).
WORD = st.sampled_from(["ferry", "Oslo", "R&D", "5", "1,200", "<3", "café", "北京", "a|b", "x_1*"])
PIECE = st.one_of(
    st.tuples(st.sampled_from(["plain", "plain", "bold", "link", "struck", "note"]), WORD),
    st.tuples(st.sampled_from(["sup", "sub"]), st.sampled_from(["2", "-12", "q", "0.5"])),
)
LINE = st.builds(lambda first, rest: [("plain", first), *rest], WORD, st.lists(PIECE, max_size=4))
ITEMS = st.lists(st.tuples(LINE, st.lists(LINE, max_size=2)), min_size=1, max_size=3)
CELL = st.one_of(st.just([]), LINE)
BLOCK = st.one_of(
    st.tuples(st.just("paragraph"), st.integers(0, 3), LINE),
    st.tuples(st.just("list"), st.sampled_from([None, 1, 9]), ITEMS),
    st.tuples(
        st.just("table"),
        st.lists(LINE, min_size=3, max_size=3),
        st.lists(st.lists(CELL, min_size=3, max_size=3), min_size=1, max_size=3),
    ),
)


class Writer:
    def __init__(self):
        self.notes = []

    def blocks(self, blocks):
        return "".join(getattr(self, kind)(*parts) for kind, *parts in blocks)

    def line(self, pieces):
        written = []
        for mark, word in pieces:
            if mark == "note":
                self.notes.append(self.line([("plain", f"See {word}.")]))
            text = self.marks[mark].format(self.escape(word), n=len(self.notes))
            written.append(
                text if mark in ("sup", "sub", "note") or not written else self.space + text
            )
        return "".join(written)


class Html(Writer):
    space, escape = " ", staticmethod(escape)
    marks = {
        "plain": "{}",
        "bold": "<b>{}</b>",
        "link": '<a href="/x">{}</a>',
        "struck": "<del>{}</del>",
        "sup": "<sup>{}</sup>",
        "sub": "<sub>{}</sub>",
        "note": '<sup><a href="#fn{n}">{n}</a></sup>',
    }

    def paragraph(self, level, line):
        return "<{0}>{1}</{0}>".format(f"h{level}" if level else "p", self.line(line))

    def list(self, start, items):
        inside = "".join(
            f"<li>{self.line(line)}{self.list(None, [(each, []) for each in below])}</li>"
            for line, below in items
        )
        return f'<ol start="{start}">{inside}</ol>' if start else f"<ul>{inside}</ul>"

    def table(self, header, rows):
        tagged = [("th", header), *(("td", row) for row in rows)]
        lines = (
            "".join(f"<{tag}>{self.line(cell)}</{tag}>" for cell in row) for tag, row in tagged
        )
        return f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>"

    def file(self, blocks):
        body = self.blocks(blocks)
        notes = "".join(f'<li id="fn{n}">{text}</li>' for n, text in enumerate(self.notes, 1))
        return f'<nav><a href="/">Home</a></nav><article>{body}<ol>{notes}</ol></article>'


class Markdown(Writer):
    space = " "
    marks = Html.marks | {
        "bold": "**{}**",
        "link": "[{}](/x)",
        "struck": "~~{}~~",
        "note": "[^n{n}]",
    }

    @staticmethod
    def escape(word):
        return "".join(f"&#{ord(sign)};" if sign in "&<|_*" else sign for sign in word)

    def paragraph(self, level, line):
        return f"{'#' * level} {self.line(line)}\n\n".lstrip()

    def list(self, start, items):
        lines = []
        for place, (line, below) in enumerate(items):
            label = f"{start + place}. " if start else "- "
            lines.append(label + self.line(line))
            lines += [f"{' ' * len(label)}- {self.line(each)}" for each in below]
        return "\n".join(lines) + "\n\n<!-- -->\n\n"

    def table(self, header, rows):
        first, *rest = ("|" + "|".join(map(self.line, row)) + "|\n" for row in [header, *rows])
        return f"{first}|-|-|-|\n{''.join(rest)}\n"

    def file(self, blocks):
        body = self.blocks(blocks)
        notes = [f"[^n{n}]: {text}\n\n" for n, text in enumerate(self.notes, 1)]
        return "".join(reversed(notes)) + body


def run(properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{{}}</w:t></w:r>'


class Word(Writer):
    space, escape = run().format(" "), staticmethod(escape)
    marks = {
        "plain": run(),
        "bold": run("<w:b/>"),
        "link": f"<w:hyperlink>{run()}</w:hyperlink>",
        "struck": run("<w:strike/>"),
        "sup": run('<w:vertAlign w:val="superscript"/>'),
        "sub": run('<w:vertAlign w:val="subscript"/>'),
        "note": '<w:r><w:footnoteReference w:id="{n}"/></w:r>',
    }

    def __init__(self, word):
        super().__init__()
        self.word, self.lists = word, []

    def paragraph(self, level, line, properties=""):
        properties += f'<w:outlineLvl w:val="{level - 1}"/>' * bool(level)
        return f"<w:p><w:pPr>{properties}</w:pPr>{self.line(line)}</w:p>"

    def list(self, start, items):
        id, item = (
            len(self.lists) + 1,
            '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="{}"/></w:numPr>',
        )
        self.lists.append(
            f'<w:abstractNum w:abstractNumId="{id}"><w:lvl w:ilvl="0"><w:start w:val="{start}"/>'
            f'<w:numFmt w:val="{"decimal" if start else "bullet"}"/>'
            '<w:lvlText w:val="%1."/></w:lvl>'
            '<w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>'
            f'<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>'
        )
        lines = [
            (min(at, 1), each) for line, below in items for at, each in enumerate([line, *below])
        ]
        return "".join(self.paragraph(0, line, item.format(depth, id)) for depth, line in lines)

    def table(self, header, rows):
        first, *rest = (
            "".join(f"<w:tc>{self.paragraph(0, cell)}</w:tc>" for cell in row)
            for row in [header, *rows]
        )
        lines = "</w:tr><w:tr>".join([f"<w:trPr><w:tblHeader/></w:trPr>{first}", *rest])
        return f"<w:tbl><w:tr>{lines}</w:tr></w:tbl>"

    def file(self, blocks):
        body = self.blocks(blocks)
        notes = "".join(
            f'<w:footnote w:id="{n}"><w:p><w:r><w:footnoteRef/></w:r>{text}</w:p></w:footnote>'
            for n, text in enumerate(self.notes, 1)
        )
        return self.word(body, footnotes=notes, numbering="".join(self.lists))


def pieces_in(value):
    if isinstance(value, tuple) and value[0] in [*Html.marks]:
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from pieces_in(each)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(BLOCK, min_size=1, max_size=5))
def test_a_document_reads_alike_as_html_markdown_and_word(word, blocks):
    writers = {"a.html": Html(), "a.md": Markdown(), "a.docx": Word(word)}
    docs = [read(name, writer.file(blocks)) for name, writer in writers.items()]
    assert docs[0].text == docs[1].text == docs[2].text
    layers = [{part.layer: part.contents() for part in doc.parts()} for doc in docs]
    assert layers[0] == layers[1] == layers[2]
    pieces = list(pieces_in(blocks))
    for each in ("ferry", "Oslo", "R&D", "1,200", "北京", "a|b"):
        seen = sum(text == each and mark != "struck" for mark, text in pieces)
        assert docs[0].text.count(each) == seen
