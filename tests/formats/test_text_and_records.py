import json

import pytest

from standoff import Cluster, Failure
from standoff_formats.documents.dates import iso_date

TABLE = 'id,date,text\na,2024-03-14,Tromsø froze.\nb,2024-04-02,"It said, ""no""."\n'
ROWS = [("a", "Tromsø froze.", "2024-03-14"), ("b", 'It said, "no".', "2024-04-02")]


def rows(documents):
    return [(doc.id, doc.text, doc.metadata["date"]) for doc in documents]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_keeps_its_line_ends_in_any_marked_encoding(files, encoding):
    doc = files.read("a.txt", "Ann left.\r\nBo came.".encode(encoding))
    assert doc.text[11:13] == "Bo"


def test_an_opening_heading_is_the_title(files):
    doc = files.read("a.txt", "Results\n\nSales rose.\n- one\n- two")
    assert doc.metadata == {"title": "Results"}
    assert doc["Paragraph"].texts() == ["Sales rose.\n- one\n- two"]


def test_another_encoding_is_refused_until_it_is_named(files):
    assert "--encoding cp1252" in files.refusal("a.txt", "café".encode("cp1252"))
    assert files.read("a.txt", encoding="cp1252").text == "café"


def test_a_format_with_no_reader_is_not_taken_for_text(files):
    assert "no reader for .rtf" in files.refusal("a.rtf", r"{\rtf1 Hello}")


def test_a_bad_line_is_named_and_the_others_are_read(files):
    first, failure, last = files.items("a.jsonl", '{"text": "A"}\n\n{"text": \n{"text": "C"}')
    assert (first.id, last.text) == ("a.jsonl:1", "C")
    assert failure.cause.startswith("line 3: it is not valid JSON")


def test_a_lone_surrogate_keeps_the_offsets(files):
    assert files.read("a.jsonl", r'{"text": "a \ud83d b"}').text == "a \ufffd b"


def test_a_record_with_documents_is_a_cluster(files):
    record = {"id": 7, "query": "Why?", "documents": [{"id": "x", "text": "A"}, "B"]}
    [cluster] = files.items("a.jsonl", json.dumps(record))
    assert isinstance(cluster, Cluster)
    assert (cluster.id, cluster.metadata) == ("7", {"query": "Why?"})
    assert [(doc.id, doc.text) for doc in cluster] == [("x", "A"), ("2", "B")]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=1),
        lambda records: json.dumps({"status": "ok", "articles": records}, indent=1),
        lambda records: "\r\n".join(map(json.dumps, records)),
    ],
)
def test_json_is_read_in_each_usual_layout(files, name, write):
    records = [{"id": id, "Body": text, "date": date} for id, text, date in ROWS]
    assert rows(files.items(name, write(records))) == ROWS


def test_json_nested_without_end_is_refused(files):
    assert "nest at most" in files.refusal("a.json", "[" * 100_000)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("\n", "\r"),
        TABLE.encode("utf-16"),
        "Ferry reports\n\n" + TABLE + ",,\n",
        TABLE.replace("id,date,text", "ID, Date, Text"),
        'sep=;\nid;date;text\na;14.03.2024;Tromsø froze.\nb;2 April 2024;"It said, ""no""."\n',
        'id\tdate\ttext\na\t2024-03-14\tTromsø froze.\nb\t2024-04-02\t"It said, ""no""."\n',
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(files, content):
    assert rows(files.items("a.csv", content)) == ROWS


def test_quotation_marks_in_unquoted_tsv_are_text(files):
    documents = files.items("a.tsv", 'n\ttext\n1\t"No," he said.\n2\t"Yes\n')
    assert [doc.text for doc in documents] == ['"No," he said.', '"Yes']


def test_a_row_with_an_unquoted_comma_is_refused_not_cut_short(files):
    failure, doc = files.items("a.csv", "text\nYes, it is.\nNo.\n")
    assert failure.cause.startswith("line 2:")
    assert doc.text == "No."


def test_an_unclosed_quotation_mark_names_the_lines_that_it_swallows(files):
    assert "lines 2 to 3" in files.refusal("a.csv", 'text\n"One\nTwo\n')


def test_the_text_column_can_be_named(files):
    assert "--text-field" in files.refusal("a.csv", "stars,review\n5,Good.\n")
    doc = files.read("a.csv", text_field="review")
    assert (doc.text, doc.metadata) == ("Good.", {"stars": "5"})


def test_a_cell_that_says_text_is_not_taken_for_the_header(files):
    assert "kind, message" in files.refusal("a.csv", "kind,message\ntext,Hello\nimage,Look\n")


def test_an_unclear_date_is_not_guessed(files, caplog):
    doc = files.read("a.csv", "date,text\n01/02/2024,A\n")
    assert doc.metadata == {"date_text": "01/02/2024"}
    assert "YYYY-MM-DD" in caplog.text


@pytest.mark.parametrize(
    ("written", "date"),
    [("March 3rd, 2024", "2024-03-03"), ("31/12/2024", "2024-12-31"), ("1712121212000", None)],
)
def test_dates_become_iso_when_that_takes_no_guess(written, date):
    assert iso_date(written) == date


def test_trec_sgml_need_not_be_xml(files):
    doc, failure = files.items(
        "wire",
        "<DOC>\n<DOCNO> XYZ19990102.0003 </DOCNO>\n<HEADLINE>\nR&D cut\n</HEADLINE>\n<TEXT>\n"
        "\tOne &amp; two\nfell.&QL;\n\tThree < four.\n</TEXT>\n</DOC>\n<DOC><DOCNO>b</DOCNO></DOC>",
    )
    assert (doc.id, doc.metadata) == (
        "XYZ19990102.0003",
        {"title": "R&D cut", "date": "1999-01-02"},
    )
    assert doc["Paragraph"].texts() == ["One & two fell.", "Three < four."]
    assert isinstance(failure, Failure)


def test_what_a_browser_saves_beside_a_page_is_passed_over(files):
    for name in ("a.html", "a_files/advert.html", "a_files/site.js", "b_files/notes.txt"):
        files.write(name, "Words.")
    assert [doc.id for doc in files.items()] == ["a.html", "b_files/notes.txt"]


def test_annotations_that_have_no_reader_are_not_taken_for_prose(files):
    assert "Save it as XMI" in files.refusal("a.xcas", "<CAS/>")
