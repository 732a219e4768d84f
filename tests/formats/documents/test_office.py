from email.message import EmailMessage

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls


def pdf(*pages):
    """Write a PDF whose pages are lists of (height on the page, type size, text)."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawn = "".join(f"BT/F {size} Tf 72 {y} Td({text})Tj ET\n" for y, size, text in lines)
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}endstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_a_pdf_gives_paragraphs_that_run_over_lines_and_pages(files):
    first = [
        (720, 18, "Ferry report"),
        (690, 10, "The ferry stopped at the har-"),
        (678, 10, "bour on Monday."),
        (654, 10, "Buses ran in its"),
        (642, 10, "place, and the"),
        (40, 10, "Page 1"),
    ]
    doc = files.read("a.pdf", pdf(first, [(720, 10, "trains waited."), (40, 10, "Page 2")]))
    assert doc["Heading"].texts() == ["Ferry report"]
    assert doc["Paragraph"].texts() == [
        "The ferry stopped at the harbour on Monday.",
        "Buses ran in its place, and the trains waited.",
    ]


def test_a_scanned_pdf_says_that_it_has_no_text(files):
    assert "no text" in files.refusal("a.pdf", pdf([]))


def test_a_page_with_no_text_is_named(files, caplog):
    assert files.read("a.pdf", pdf([(700, 10, "Yes.")], [])).text == "Yes."
    assert "may be scans: 2" in caplog.text


def test_damaged_files_are_refused(files):
    assert "damaged" in files.refusal("a.pdf", "%PDF-1.4 and no more")
    assert "damaged" in files.refusal("a.docx", "no zip")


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


def message(body, **content):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Café", "ann@example.org"
    mail["Date"] = "Thu, 14 Mar 2024 09:00:00 +0100"
    mail.set_content(body, **content)
    return mail


def test_an_email_gives_its_body_and_headers(files):
    mail = message("Tromsø froze.", charset="latin-1", cte="quoted-printable")
    mail.add_attachment(b"\0", "image", "png", filename="map.png")
    doc = files.read("a.eml", mail.as_bytes())
    assert doc.text == "Tromsø froze.\n"
    assert doc.metadata == {
        "title": "Café",
        "from": "ann@example.org",
        "date": "2024-03-14T09:00:00+01:00",
        "attachments": ["map.png"],
    }


def test_a_mailbox_gives_each_message(files):
    mails = [message(">From here."), message("<p>One.</p><p>Two.</p>", subtype="html")]
    box = b"".join(b"From ann Thu Mar 14 09:00:00 2024\n" + mail.as_bytes() for mail in mails)
    assert [doc.text for doc in files.items("a.mbox", box)] == ["From here.\n", "One.\n\nTwo."]


def test_malformed_addresses_and_dates_do_not_cost_a_message_its_text(files):
    doc = files.read("a.eml", f'To: "\nCc: {"(" * 2000}\nDate: 1 Jan {"9" * 30} 10:00\n\nHello.')
    assert (doc.text, doc.metadata.get("date")) == ("Hello.", None)
