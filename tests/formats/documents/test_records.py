import json

import pytest


def texts(documents):
    return [doc.text for doc in documents]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_the_text_field_may_be_a_path(files, name):
    record = {"id": 7, "posts": [{"body": "It fell.", "by": "Bo"}]}
    doc = files.read(name, json.dumps(record), text_field="posts.0.body")
    assert (doc.id, doc.text, doc.metadata) == ("7", "It fell.", {"posts": [{"by": "Bo"}]})
    assert '"bodi" is missing' in files.refusal(name, text_field="posts.0.bodi")


def test_a_key_with_a_dot_outranks_a_path(files):
    record = json.dumps({"a.b": "Whole.", "a": {"b": "Nested."}})
    assert files.read("a.jsonl", record, text_field="a.b").text == "Whole."


def test_quotation_marks_do_not_join_whole_rows_of_tsv(files):
    cells = ['"We sail', "at noon", 'on Monday"', "He left."]
    rows = "".join(f"{number}\t{cell}\n" for number, cell in enumerate(cells))
    assert texts(files.items("a.tsv", f"id\ttext\n{rows}")) == cells
    assert texts(files.items("a.tsv", 'id\ttext\n1\t"We sail\nat noon"\n')) == ["We sail\nat noon"]


def test_lines_that_quotation_marks_may_have_joined_are_named(files, caplog):
    files.items("a.tsv", 'text\n"We sail\nat noon"\n')
    assert "line 2" in caplog.text


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("id,text\n1,  Indented.\n", "  Indented."),
        ("text,id\n Indented.,1\n", " Indented."),
        ("id, text\n1, Spaced.\n", "Spaced."),
        ('id,text\n1, "Yes, it is."\n', "Yes, it is."),
    ],
)
def test_a_leading_space_is_text_unless_it_is_layout(files, content, text):
    assert files.read("a.csv", content).text == text


def test_an_id_that_would_be_rounded_is_refused(files):
    assert "in quotes" in files.refusal("a.jsonl", f'{{"id": {10**24 + 1}, "text": "Yes."}}')
