import hashlib
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

import standoff
from standoff import Cluster, Document, StandoffError
from standoff_web.server import Viewer

FLOOD = "The river flooded the old market on Monday."
LONG = "a_name_that_goes_on_" * 8


@pytest.fixture(scope="module")
def store_path(tmp_path_factory, markup):
    first = Document(f"Ann Lee met the mayor of Oslo. {FLOOD}", id="first", source="news")
    first.add("Key/Person", 0, 3)
    marked = Document(f"{FLOOD}\n\n{markup}", id=markup, source=markup, metadata={"title": markup})
    marked.add("Key/Person", len(FLOOD) + 2, len(marked.text), label=markup)
    notes = [Document(f"Boat {n} sank.", id=f"note {n}", source="notes") for n in range(60)]
    notes[7].metadata["title"] = "Élan, the Ferry"
    reports = [
        Document(
            f"Sales rose. Costs fell in {year}.",
            id="report.txt",
            source=f"/{LONG}/{year}/report.txt",
        )
        for year in (2023, 2024)
    ]
    path = tmp_path_factory.mktemp("viewer") / "news.db"
    with standoff.open_store(path) as store:
        standoff.run("annotate", [first, marked, *notes, *reports], store=store)
        for pipeline in ("summarize-centroid", "dedupe-lexical"):
            standoff.run(pipeline, Cluster([first, marked], id=markup), store=store)
        for doc in reports:
            news = Cluster(
                [doc], id=LONG, source=doc.source, metadata={"query": "costs", "words": 30}
            )
            standoff.run("summarize-centroid", news, store=store)
    return path


@pytest.fixture(scope="module")
def address(store_path, serving):
    with serving(store_path) as address:
        yield address


@pytest.fixture
def visit(page, address):
    def visit(path="", **parameters):
        page.goto(f"{address}{path}?{urlencode(parameters)}")
        return page

    yield visit
    expect(page.locator("#injected")).to_have_count(0)


def request(address, path=None, method="GET", **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    connection.request(method, path or f"{parts.path}?{parts.query}", headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


def test_the_list_is_paged_and_leads_to_a_document(visit, markup):
    page = visit()
    expect(page.get_by_role("heading", name="64 documents")).to_be_visible()
    expect(page.get_by_role("link", name=markup)).to_be_visible()
    expect(page.locator("#injected")).to_have_count(0)
    page.get_by_role("link", name="Next").click()
    expect(page.locator("tbody tr")).to_have_count(14)
    expect(page.get_by_role("cell", name="Boat 59 sank.")).to_be_visible()
    page.get_by_role("link", name="note 59").click()
    expect(page.locator("#text")).to_have_text("Boat 59 sank.")


@pytest.mark.parametrize(
    ("words", "count"),
    [("NOTE 5", 11), ("éLAN", 1), ("Report.TXT", 2), ("old market", 2), ("%", 0)],
)
def test_search_finds_part_of_an_id_title_source_or_text_in_any_case(address, words, count):
    body = request(f"{address}?{urlencode({'find': words})}")[1]
    assert f"<h1>{standoff.counted(count, 'document')}</h1>" in body


def test_the_list_sorts_and_a_page_past_the_end_is_the_last(visit):
    page = visit(page=9)
    expect(page.locator(".pager [aria-current]")).to_have_text("2")
    page.get_by_role("link", name="Characters").click()
    expect(page.locator("tbody th").first).to_have_text("note 0")
    page.get_by_role("link", name="Characters").click()
    expect(page.locator("tbody th").nth(1)).to_have_text("first")


def test_switches_outlast_a_reload_and_hide_nothing_of_the_next_document(visit):
    page = visit("document", source="notes", id="note 1")
    page.get_by_role("checkbox", name="Token").check()
    page.get_by_role("checkbox", name="Dependency arcs").check()
    page = visit("document", source="news", id="first")
    for name in ("Token", "Key/Person", "Dependency arcs"):
        expect(page.get_by_role("checkbox", name=name)).to_be_checked()
    page.get_by_role("checkbox", name="GPE").uncheck()
    page.reload()
    expect(page.get_by_role("checkbox", name="GPE")).not_to_be_checked()


def test_a_document_opens_alone_when_its_cluster_has_gone(visit):
    page = visit("document", source="news", id="first", cluster=999)
    expect(page.locator("#text")).to_contain_text("Ann Lee")
    expect(page.locator(".notice")).to_contain_text("no longer stored")


def test_files_and_clusters_of_one_name_are_told_apart(visit):
    page = visit("query", pattern="Sentence[score>=0] containing Token[text=Costs]")
    expect(page.locator(".where")).to_contain_text(["2023/report.txt", "2024/report.txt"])
    page.locator(".hit a").first.click()
    page.locator(".sought").first.click()
    expect(page.locator("#selection")).to_contain_text("score")


def test_a_query_has_the_commands_scope_and_suggestions(visit):
    across = 'Token[text="."] Token[text=Costs]'
    expect(visit("query", pattern=across).get_by_text("No hits")).to_be_visible()
    expect(visit("query", pattern=across, scope="document").locator(".hit")).to_have_count(2)
    page = visit("query", pattern="Entity[label=person]")
    expect(page.locator(".notice")).to_contain_text("PERSON")


def test_a_count_that_fails_says_so(visit, page):
    expect(visit("query", pattern="Entity", by="lable").get_by_role("alert")).to_contain_text(
        "label"
    )
    page.route("**/counts?*", lambda route: route.abort())
    expect(visit("query", pattern="Entity").get_by_role("alert")).to_contain_text("does not answer")


def test_summaries_are_listed_with_what_was_asked_and_a_time_zone(visit):
    row = visit("summaries").locator("tbody tr").first
    expect(row).to_contain_text("30 words on “costs”")
    assert row.locator("time").get_attribute("datetime").endswith(("+00:00", "Z"))
    expect(row.locator("time")).to_have_text(re.compile(r"[A-Z]{3}"))


def test_results_from_an_edited_source_are_called_out_of_date(serving, tmp_path):
    docs = [Document(f"{FLOOD} Boat {n} sank.", id=str(n), source="news") for n in (1, 2)]
    with standoff.open_store(tmp_path / "a.db") as store:
        for pipeline in ("dedupe-lexical", "summarize-centroid"):
            standoff.run(pipeline, Cluster(docs, id="news"), store=store)
        edited = [Document(f"New. {doc.text}", id=doc.id, source="news") for doc in docs]
        standoff.run("import", edited, store=store)
    with serving(tmp_path / "a.db") as address:
        dropped, summary = (
            request(address + p)[1] for p in ("dedupe?cluster=1", "summary?number=1")
        )
        assert "dedupe?cluster=1" in request(f"{address}redundancy")[1]
    assert "Out of date" in dropped
    assert '<span class="pill">Out of date' in summary
    assert "#at=" not in summary


def test_every_page_fits_a_phone(visit, page, assert_fits, markup):
    page.set_viewport_size({"width": 390, "height": 800})
    for path, asked in [
        ("", {}),
        ("", {"page": 2}),
        ("document", {"source": f"/{LONG}/2023/report.txt", "id": "report.txt"}),
        ("query", {}),
        ("query", {"pattern": "Sentence[score>=0]"}),
        ("summaries", {}),
        ("summary", {"number": 2}),
        ("redundancy", {}),
        ("dedupe", {"cluster": 2}),
        ("compare", {"key": "Key", "response": "Entity"}),
        ("document", {"id": LONG}),
    ]:
        visit(path, **asked).evaluate(
            "document.querySelectorAll('details').forEach(d => d.open = true)"
        )
        assert_fits(page)


def test_a_query_typed_by_keyboard_opens_its_hit_in_the_document(visit):
    page = visit("query")
    page.get_by_label("Pattern").press_sequentially("Entity[text=Oslo]\n")
    page.get_by_role("link", name="Oslo").press("Enter")
    expect(page.locator(".sought")).to_have_text("Oslo")
    expect(page.get_by_role("checkbox", name="Entity")).to_be_checked()


def test_hits_are_paged_while_the_chart_counts_them_all(visit):
    page = visit("query", pattern="Token[text=sank] | Token[text=river]", page=2)
    expect(page.locator(".concordance li")).to_have_count(12)
    expect(page.locator("#counts dt")).to_have_text(["sank", "river"])
    expect(page.locator("#counts .figure")).to_have_text(["60", "2"])


def test_markup_in_hits_and_counts_stays_text(visit, markup):
    page = visit("query", pattern='"Key/Person"')
    expect(page.locator(".hit mark").last).to_have_text(markup)
    expect(page.locator("#counts dt").last).to_have_text(markup)


def test_a_mistyped_layer_gets_a_suggestion_beside_the_query(visit):
    page = visit("query", pattern="Entty")
    expect(page.get_by_role("alert")).to_contain_text('Did you mean "Entity"?')
    expect(page.get_by_label("Pattern")).to_have_value("Entty")


def test_a_hit_in_a_clusters_layer_opens_with_that_layer(visit):
    page = visit("query", pattern="Nugget")
    page.locator(".hit a").first.click()
    expect(page.get_by_role("checkbox", name="Nugget")).to_be_checked()


def test_a_summarys_sentence_leads_to_its_scores_and_its_source(visit):
    page = visit("summaries", page=9)
    page.locator("tbody a").last.click()
    page.locator("summary", has_text="Ann Lee").press("Enter")
    reasons = page.locator("details[open]")
    expect(reasons.locator(".bars")).to_contain_text("centroid_similarity")
    reasons.get_by_role("link", name="first").click()
    assert "".join(page.locator(".sought").all_text_contents()) == "Ann Lee met the mayor of Oslo."


def test_a_dropped_sentence_stands_beside_its_cover_and_in_the_graph(visit):
    page = visit("redundancy")
    page.locator("tbody a").click()
    expect(page.locator("del")).to_have_text(FLOOD)
    expect(page.locator(".covers")).to_contain_text(FLOOD)
    expect(page.locator(".covers mark").first).to_contain_text("river")
    page.locator(".whole .concept").first.focus()
    expect(page.locator(".whole .snippet.lit")).to_have_count(2)


def test_two_sets_are_compared_and_a_disagreement_opens_with_both(visit, markup):
    page = visit("compare")
    page.locator("[name=key]").fill("Key")
    page.locator("[name=response]").fill("Entity")
    page.get_by_text("Labels and filters").click()
    page.get_by_label("Rename labels").fill("PERSON=Person")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("rowheader", name=markup)).to_be_visible()
    page.locator(".disagreements tr", has_text="partial").get_by_role("link").click()
    expect(page.get_by_role("checkbox", name="Key/Person")).to_be_checked()
    expect(page.locator(".sought")).to_have_text(["Ann", " Lee"])


@pytest.mark.parametrize(
    ("path", "name"), [("", "find"), ("", "page"), ("document", "id"), ("query", "pattern")]
)
def test_markup_in_the_address_stays_text(visit, markup, path, name):
    page = visit(path, **{name: f"no {markup}"})
    expect(page.locator(".problem, .empty")).to_be_visible()


@pytest.mark.parametrize("path", ["/", "/query", "/wrong/", "/%C3%A9/"])
def test_nothing_is_shown_without_the_token(address, path):
    status, body, _ = request(address, path)
    assert (status, "whole address" in body) == (403, True)


def test_another_host_name_is_refused_even_with_the_token(address):
    assert request(address, Host="example.test")[0] == 403
    assert request(address, Host="localhost:8000")[0] == 200


def test_pages_are_not_cached_framed_or_named_to_other_sites(address):
    _, _, headers = request(address)
    assert address.startswith("http://127.0.0.1:")
    assert headers["Cache-Control"] == "no-store"
    assert headers["Referrer-Policy"] == "no-referrer"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_the_store_is_only_read(address, store_path):
    before = hashlib.sha256(store_path.read_bytes()).digest()
    own = {"method": "POST", "Origin": f"http://{urlsplit(address).netloc}"}
    assert [request(address + path, **own)[0] for path in ("", "save", "decide-all")] == [
        405,
        404,
        404,
    ]
    assert request(f"{address}counts?pattern=Token")[0] == 200
    assert hashlib.sha256(store_path.read_bytes()).digest() == before


def test_a_missing_store_and_a_taken_port_are_explained(address, store_path, tmp_path):
    with pytest.raises(StandoffError, match="no such store"):
        Viewer(tmp_path / "gone.db")
    with pytest.raises(StandoffError, match="cannot listen on port"):
        Viewer(store_path, urlsplit(address).port)


def test_the_command_prints_its_address_and_stops_quietly(store_path):
    command = [Path(sys.executable).with_name("standoff"), "serve", "--store", store_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            status, body, _ = request(server.stdout.readline().strip())
        finally:
            server.send_signal(signal.SIGINT)
        assert (status, "64 documents" in body) == (200, True)
        assert "Traceback" not in server.communicate()[1]
    assert server.returncode == 0
