import json

import pytest

NEW = "The launch has moved to 9 June.\n"
FORMS = {
    "a.txt": lambda text: text,
    "saved.txt": lambda text: f"From: Ann\nSent: 4 May\nSubject: Launch\n\n{text}",
    "crlf.txt": lambda text: text.replace("\n", "\r\n"),
    "a.jsonl": lambda text: json.dumps({"text": text}),
    "a.eml": lambda text: f"Subject: Launch\n\n{text}",
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    "quoted",
    [
        "On Sun, 3 Mar 2024 at 09:00, Bo <\nbo@example.org> wrote:\n\n> It is on 2 May.",
        "> The launch of the ferry\n> is set for noon. It is on 2 May.",
        "-----Original Message-----\nFrom: Bo\n\nIt is on 2 May.",
        "From: Bo\nSent: 3 March\nTo: Ann\n\nIt is on 2 May.",
        "Von: Bo\nGesendet: 3. März\n\nIt is on 2 May.",
    ],
)
def test_an_earlier_message_is_marked_and_stands_apart(files, name, quoted):
    doc = files.read(name, FORMS[name](NEW + quoted))
    [found] = doc["Layout/QuotedMail"]
    assert doc.text[: found.start].strip().endswith("9 June.")
    assert found.text.endswith("2 May.")
    assert NEW.strip() in doc["Paragraph"].texts()


@pytest.mark.parametrize(
    "text",
    [
        "Eligible:\n> 65 years\n> 50 kg",
        "Try it:\n>>> print(a)\n>>> # see how it goes.",
        "MEMORANDUM\n\nTo: Staff\nFrom: Ann\nDate: 3 May\n\nThe pier closes.",
        "See below.\n\n---------- Forwarded message ---------\nFrom: Bo\nSent: 3 May\n\nIt closes.",
        "See below.\n\nBegin forwarded message:\n\n> The pier is to\n> close for a week.",
        "Subject: FW: Pier\n\nSee.\n\n-----Original Message-----\nFrom: Bo\nSent: 3 May\n\nShut.",
    ],
)
def test_what_is_no_earlier_message_is_not_marked(files, text):
    assert "Layout/QuotedMail" not in files.read("a.txt", text)
