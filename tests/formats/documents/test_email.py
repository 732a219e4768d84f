from base64 import b64encode
from email.message import EmailMessage

import pytest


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


def multipart(kind, *parts):
    inside = "".join(f"--B\n{part}\n" for part in parts)
    return f"Content-Type: multipart/{kind}; boundary=B\n\n{inside}--B--\n"


def test_every_text_part_is_read_and_the_rest_is_named(files, marked, caplog):
    picture = "Content-Type: image/png; name=pier.png\n\nabc"
    forwarded = "Content-Type: message/rfc822\n\nSubject: Closure\n\nIt closes on Friday."
    doc = files.read("a.eml", multipart("mixed", "\nA photo.", picture, "\nSee below.", forwarded))
    assert doc.text == "A photo.\n\nSee below.\n\nSubject: Closure\n\nIt closes on Friday."
    assert marked(doc, "QuotedMail") == ["Subject: Closure"]
    assert "not read: pier.png" in caplog.text


@pytest.mark.parametrize(
    ("plain", "html", "text"),
    [
        ("It fell.", "<b>It fell!</b>", "It fell."),
        ("See below.", "<p>The ferry stopped on Monday.", "The ferry stopped on Monday."),
        ("This message is in HTML.", "It fell.", "It fell."),
        ("It is £40 £25.", "It is <s>£40</s> £25.", "It is £25."),
    ],
)
def test_one_version_is_read_the_one_that_says_most(files, plain, html, text):
    mail = multipart("alternative", f"\n{plain}", f"Content-Type: text/html\n\n{html}")
    assert files.read("a.eml", mail).text == text


@pytest.mark.parametrize(("delsp", "text"), [("yes", "Kristiansand"), ("no", "Kristian sand")])
def test_flowed_lines_are_joined(files, delsp, text):
    head = f"Content-Type: text/plain; format=flowed; delsp={delsp}\r\n\r\n"
    doc = files.read("a.eml", f"{head}To Kristian \r\nsand.\r\n-- \r\nAnn")
    assert doc.text == f"To {text}.\n-- \nAnn"


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-1", "cp1252", "It’s 5 €."),
        ("gb2312", "gbk", "镕铸"),
        ("iso-8859-8-i", "iso-8859-8", "שלום"),
        ("windows-874", "cp874", "สวัสดี"),
        ("ks_c_5601-1987", "cp949", "똠방"),
        ("utf-7", "utf-7", "café"),
    ],
)
def test_a_charset_means_what_it_does_to_a_mail_program(files, label, encoding, text):
    word = "".join(f"={byte:02X}" for byte in text.encode(encoding))
    head = f"Subject: =?{label}?q?{word}?=\nContent-Type: text/plain; charset={label}\n\n"
    doc = files.read("a.eml", head.encode() + text.encode(encoding))
    assert doc.text == doc.metadata["title"] == text


def test_the_given_encoding_outranks_the_declared(files):
    mail = "Content-Type: text/plain; charset=iso-8859-1\n\ncafé"
    assert files.read("a.eml", mail, encoding="utf-8").text == "café"


def test_a_year_may_have_two_digits(files):
    doc = files.read("a.eml", "Date: Fri, 21 Nov 97 09:55:06 -0600 (CST)\n\nHi")
    assert doc.metadata["date"] == "1997-11-21T09:55:06-06:00"


def test_a_message_loses_the_marks_of_its_quotations(files, marked):
    doc = files.read("a.eml", "\nBo wrote:\n> On 2 May,\n> at noon?\n>> Sail?\nNo, 9 June.\n")
    assert doc["Paragraph"].texts() == ["Bo wrote:", "On 2 May,\nat noon?", "Sail?", "No, 9 June."]
    assert marked(doc, "QuotedMail") == ["Bo wrote:\n\nOn 2 May,\nat noon?\n\nSail?"]


@pytest.mark.parametrize(
    "html",
    [
        '<div class="gmail_quote"><div>Bo wrote:</div><blockquote>2 May.</blockquote></div>',
        '<div>On 3 May Bo wrote:</div><blockquote type="cite">2 May.</blockquote>',
        "<hr><div><b>From:</b> Bo<br><b>Sent:</b> 3 May</div><p>2 May.</p>",
        "<br>-----Original Message-----<br>2 May.",
    ],
)
def test_html_mail_has_its_quotation_marked(files, marked, html):
    doc = files.read("a.eml", f"Content-Type: text/html\n\n9 June.{html}")
    assert marked(doc, "QuotedMail") == [doc.text.removeprefix("9 June.\n\n")]
    assert doc.text.endswith("2 May.")


def reply(body, subtype="plain"):
    return f"Subject: RE: Date\nContent-Type: text/{subtype}; charset=utf-8\n\n{body}"


@pytest.mark.parametrize(
    ("html", "quoted"),
    [
        (
            '<div class="gmail_quote"><div class="gmail_attr">Bo wrote:</div>'
            '<blockquote class="gmail_quote">Monday?</blockquote><div>No, Friday.</div>'
            '<blockquote class="gmail_quote">I read the forwarded message.</blockquote></div>',
            ["Bo wrote:\n\nMonday?", "I read the forwarded message."],
        ),
        ('<div class="gmail_quote"><div>------ Välitetty viesti ------</div><p>Shut.</div>', []),
        (
            "<p>Friday.<hr><p><b>Od:</b> bo@example.org<br><b>Wysłano:</b> 3 maja 9:00<br>"
            "<b>Do:</b> Ann<br><b>Temat:</b> Date<p>Monday.",
            ["Od: bo@example.org\nWysłano: 3 maja 9:00\nDo: Ann\nTemat: Date\n\nMonday."],
        ),
    ],
)
def test_only_the_earlier_message_is_quoted(files, marked, html, quoted):
    assert marked(files.read("a.eml", reply(html, "html")), "QuotedMail") == quoted


def test_a_comparison_is_no_quotation_unless_it_is_inside_one(files, marked):
    doc = files.read("a.eml", reply("Doses:\n> 65 years: half\n\nBo wrote:\n> It is\n>10 May.\n"))
    assert doc.text.startswith("Doses:\n> 65 years: half")
    assert marked(doc, "QuotedMail") == ["Bo wrote:\n\nIt is\n10 May."]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('50 <span style="font-family:Symbol">m</span>g', "50 µg"),
        ('<table border="1"><tr><td>50<td><td>mg</table>', "50 | | mg"),
    ],
)
def test_the_html_version_is_read_where_the_plain_one_misleads(files, html, text):
    mail = message("50 mg")
    mail.add_alternative(html, subtype="html")
    assert files.read("a.eml", mail.as_bytes()).text == text


def test_a_damaged_html_version_gives_way_to_the_plain_one(files, caplog):
    mail = message("Ten.")
    mail.add_alternative(b"<sup>\xff\xfd\xfc</sup>", "text", "html")
    assert files.read("a.eml", mail.as_bytes()).text == "Ten.\n"
    assert "its plain version was read" in caplog.text


def test_a_forwarded_message_may_be_in_base64(files):
    headers = "Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    inner = b64encode(b"Subject: Pier\n\nIt is shut.").decode()
    assert files.read("a.eml", headers + inner).text == "Subject: Pier\n\nIt is shut."


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_message_that_claims_to_be_ascii_keeps_its_accents(files, encoding):
    mail = "Content-Type: text/plain; charset=us-ascii\n\nIt’s a café."
    assert files.read("a.eml", mail.encode(encoding)).text == "It’s a café."


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_line_that_starts_with_from_does_not_split_a_mailbox(files, end):
    body = "It sails.\n\nFrom 9:30 the pier is shut.\n\nFrom then on\nNote: by bus.\n"
    body += "\nFrom 9:30 to 10:30\nAgenda: none\n\nFrom here\nhttps://example.org\n"
    box = f"From ann Thu Mar 14 09:00:00 2024\nSubject: A\n\n{body}" * 2
    texts = [doc.text for doc in files.items("a.mbox", box.replace("\n", end))]
    assert texts == [body.replace("\n", end)] * 2


@pytest.mark.parametrize("envelope", ["", "-", "ann@example.org", "ann Thu Mar 14 09:00 2024"])
def test_a_mailbox_is_split_at_the_envelope_of_any_mail_program(files, envelope):
    box = f"From {envelope}\r\nSubject: A\r\n\r\nYes.\r\n" * 2
    assert [doc.text for doc in files.items("a.mbox", box)] == ["Yes.\r\n"] * 2


def test_a_damaged_message_does_not_stop_its_mailbox(files):
    damaged = "Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n\nA\n"
    envelope = "From ann Thu Mar 14 09:00:00 2024\n"
    failure, doc = files.items("a.mbox", f"{envelope}{damaged}{envelope}Subject: A\n\nYes.")
    assert (failure.cause[:9], doc.text) == ("message 1", "Yes.")


def test_the_name_of_an_attachment_is_decoded_once(files):
    mail = message("Tromsø", charset="latin-1")
    mail.add_attachment(b"\0", "image", "png", filename="café.png")
    assert files.read("a.eml", mail.as_bytes()).metadata["attachments"] == ["café.png"]


def test_an_attachment_inside_the_html_version_is_named(files, caplog):
    mail = message("It sails.")
    mail.add_alternative("<p>It sails.</p>", subtype="html")
    mail.get_payload(1).add_attachment(b"%PDF", "application", "pdf", filename="times.pdf")
    doc = files.read("a.eml", mail.as_bytes())
    assert (doc.text, doc.metadata["attachments"]) == ("It sails.", ["times.pdf"])
    assert "not read: times.pdf" in caplog.text
