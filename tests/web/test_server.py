import hashlib
import signal
import subprocess
import sys
import threading
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

import standoff
from standoff import Cluster, Document, StandoffError
from standoff_web.server import Viewer

FLOOD = "The river flooded the old market on Monday."


@pytest.fixture(scope="module")
def store_path(tmp_path_factory, markup):
    first = Document(f"Ann Lee met the mayor of Oslo. {FLOOD}", id="first", source="news")
    first.add("Key/Person", 0, 3)
    marked = Document(f"{FLOOD}\n\n{markup}", id=markup, source=markup, metadata={"title": markup})
    marked.add("Key/Person", len(FLOOD) + 2, len(marked.text), label=markup)
    notes = [Document(f"Boat {n} sank.", id=f"note {n}", source="notes") for n in range(60)]
    path = tmp_path_factory.mktemp("viewer") / "news.db"
    with standoff.open_store(path) as store:
        standoff.run("annotate", [first, marked, *notes], store=store)
        for pipeline in ("summarize-centroid", "dedupe-lexical"):
            standoff.run(pipeline, Cluster([first, marked], id=markup), store=store)
    return path


@pytest.fixture(scope="module")
def address(store_path):
    viewer = Viewer(store_path)
    thread = threading.Thread(target=viewer.run)
    thread.start()
    yield viewer.address
    viewer.stop()
    thread.join()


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
    expect(page.get_by_role("heading", name="62 documents")).to_be_visible()
    expect(page.get_by_role("link", name=markup)).to_be_visible()
    expect(page.locator("#injected")).to_have_count(0)
    page.get_by_role("link", name="Next").click()
    expect(page.locator("tbody tr")).to_have_count(12)
    page.get_by_role("link", name="note 59").click()
    expect(page.locator("#text")).to_have_text("Boat 59 sank.")


def test_the_choice_of_layers_carries_over_to_the_next_document(visit):
    visit("document", source="notes", id="note 1").get_by_role("checkbox", name="Token").check()
    expect(visit("document", source="notes", id="note 2").get_by_label("Token")).to_be_checked()


def test_a_query_typed_by_keyboard_opens_its_hit_in_the_document(visit):
    page = visit("query")
    page.get_by_label("Pattern").press_sequentially("Entity[text=Oslo]\n")
    page.get_by_role("link", name="Oslo").press("Enter")
    expect(page.locator(".sought")).to_have_text("Oslo")
    expect(page.get_by_role("checkbox", name="Entity")).to_be_checked()


def test_hits_are_paged_while_the_chart_counts_them_all(visit):
    page = visit("query", pattern="Token[text=sank] | Token[text=river]", page=2)
    expect(page.locator(".concordance tr")).to_have_count(12)
    expect(page.locator("#counts dt")).to_have_text(["sank", "river"])
    expect(page.locator("#counts .figure")).to_have_text(["60", "2"])


def test_markup_in_hits_and_counts_stays_text(visit, markup):
    page = visit("query", pattern='"Key/Person"')
    expect(page.locator(".hit").last).to_have_text(markup)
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
    page = visit("summaries")
    page.locator("tbody a").click()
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
    page.get_by_label("Key").fill("Key")
    page.get_by_label("Response").fill("Entity")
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
    assert request(address, method="POST")[0] == 405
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
        assert (status, "62 documents" in body) == (200, True)
        assert "Traceback" not in server.communicate()[1]
    assert server.returncode == 0
