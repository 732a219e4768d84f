import csv
import io
import json
import subprocess

import pytest

import standoff
from standoff import Document

TEXTS = {"a": "Go 🚀 to\r\nOslo now", "b": "=cmd \x1b[2J to Bergen", "long": "x " * 20_000}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("query") / "store.db"
    docs = [Document(text, id=id, metadata={"desk": id}) for id, text in TEXTS.items()]
    for doc in docs:
        at = 0
        for word in doc.text.split():
            start = doc.text.index(word, at)
            doc.add("Key/Word", start, at := start + len(word), size=len(word))
    with standoff.open_store(path) as opened:
        standoff.run(standoff.Pipeline.of(Nothing()), docs, store=opened).raise_failures()
    return path


class Nothing(standoff.Processor):
    writes = ("Unused",)

    def process(self, doc):
        pass


@pytest.fixture
def query(cli, store):
    return lambda *arguments, **options: cli("query", *arguments, "--store", store, **options)


def test_a_concordance_has_a_line_a_hit_and_shows_control_characters_as_text(query):
    assert query("Key/Word[text=to] Key/Word", "--context", 5).stdout.splitlines() == [
        "a:5   Go 🚀 [to Oslo] now",
        r"b:10  \x1b[2J [to Bergen]",
    ]


def test_json_has_the_documents_own_offsets_and_filters_apply(query):
    (line,) = query("Key/Word[size>3]", "--json", "--metadata", "desk=a").stdout.splitlines()
    expected = {"document": "a", "start": 9, "end": 13, "text": "Oslo", "features": {"size": 4}}
    assert json.loads(line).items() >= expected.items()


def test_csv_has_a_column_for_each_part_and_runs_no_formula(query):
    printed = query("first:Key/Word Key/Word", "--csv", "--document", "b", "--limit", 1).stdout
    (row,) = csv.DictReader(io.StringIO(printed))
    assert (row["first"], row["first.size"], row["start"]) == ("'=cmd", "4", "0")


def test_counts_come_commonest_first(query):
    assert query("Key/Word", "--count").stdout == "20009\n"
    lines = query("Key/Word", "--count-by", "desk", "--limit", 2, "--json").stdout.splitlines()
    assert list(map(json.loads, lines)) == [
        {"value": "long", "count": 20_000},
        {"value": "a", "count": 5},
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Word"], 'Did you mean "Key/Word"'),
        (["Key/Word[size"], "\n  Key/Word[size\n               ^"),
        (["Key/Word", "--pipeline", "other"], '"other"'),
    ],
)
def test_a_mistake_gets_a_message_and_no_result(query, arguments, message):
    done = query(*arguments, status=2)
    assert (message in done.stderr, done.stdout) == (True, "")


def test_a_reader_that_stops_early_causes_no_message(program, store):
    command = [program, "query", "Key/Word", "--store", store]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"[Go]" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_columns_and_macros_make_a_table(query, write):
    rules = write("words.rules.yaml", "macros:\n  TO: Key/Word[text=to]\n")
    arguments = ["--macros", rules, "--csv", "--columns", "document,desk,place,place.size"]
    assert query("$TO place:Key/Word", *arguments).stdout.replace('"', "").split() == [
        "document,desk,place,place.size",
        "a,a,Oslo,4",
        "b,b,Bergen,6",
    ]


def test_every_count_by_key_counts(query):
    printed = query("Key/Word[text=to]", "--count-by", "text", "--count-by", "desk", "--csv")
    assert printed.stdout.replace('"', "").split() == ["text,desk,count", "to,a,1", "to,b,1"]
