from io import BytesIO
from zipfile import ZipFile

import pytest

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    ' xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def relationships(targets):
    listed = (
        f'<Relationship Type="{RELATIONS}/{kind}" Target="{path}"/>' for kind, path in targets
    )
    return f"<Relationships>{''.join(listed)}</Relationships>"


@pytest.fixture(scope="session")
def word():
    """Write a DOCX file from the XML of its body, and of any other parts by their names."""

    def write(body, **parts):
        with ZipFile(data := BytesIO(), "w") as archive:
            archive.writestr(
                "_rels/.rels", relationships([("officeDocument", "word/document.xml")])
            )
            related = [(name, f"{name}.xml") for name in parts]
            archive.writestr("word/_rels/document.xml.rels", relationships(related))
            for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
                archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACES}>{xml}</w:{name}>")
        return data.getvalue()

    return write


@pytest.fixture(scope="session")
def pdf():
    """Write a PDF file. A page lists (x, y, type size, text), or operators to draw as they are.

    The fonts are /F (Helvetica), /S (Symbol), /C (Courier) and /Z (Chinese, in UTF-16).
    /O, /X and /Y have only the names of fonts of symbols. /H has Hebrew for `a` to `d`, and
    Arabic for `k` to `m`. /T has the name and the widths of Tesseract's font.
    """
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
        for key, name in {"F": "Helvetica", "S": "Symbol", "C": "Courier"}.items()
    )
    fonts += "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in {"O": "OpenSymbol", "X": "CMEX10", "Y": "CMSY10"}.items()
    )
    fonts += (
        f"/T<</Type/Font/Subtype/Type1/BaseFont/GlyphLessFont/FirstChar 32/Widths[{'500 ' * 95}]>>"
        f"/H<</Type/Font/Subtype/Type1/BaseFont/Courier/FirstChar 32/Widths[{'600 ' * 95}]"
        "/Encoding<</Differences[97/uni05D0/uni05D1/uni05D2/uni05D3 107/uni0628/uni062A/uniFEFB]"
        ">>>>"
        "/Z<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 0>>>>]>>"
    )

    def draw(item):
        return item if isinstance(item, str) else "BT {} {} Td/F {} Tf({})Tj ET".format(*item)

    def write(*pages, catalog="", page=""):
        objects = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>", "", f"<</Font<<{fonts}>>>>"]
        for items in pages:
            drawn = "\n".join(map(draw, items))
            objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
            objects.append(
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources 3 0 R"
                f"/Contents {len(objects)} 0 R{page}>>"
            )
        kids = " ".join(f"{5 + 2 * place} 0 R" for place in range(len(pages)))
        objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
        body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"

    return write


@pytest.fixture(scope="session")
def marked():
    """List a layer's annotations as their texts, each with the values of some features."""

    def listed(doc, layer, *features):
        found = doc.layers.get(f"Layout/{layer}", [])
        return [(each.text, *map(each.get, features)) if features else each.text for each in found]

    return listed
