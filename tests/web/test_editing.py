import json
import shutil
import threading
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

import standoff
from standoff import Correction, Document, Selection
from standoff.tasks.decisions import read_decisions
from standoff_web.editing.editor import Editor, default_layer

TEXT = "🚀 Ann Lee left Oslo on the Skarv."
MODEL = [("Ann", "PERSON"), ("Oslo", "ORG")]
STEP = """
import re

from standoff import annotator


@annotator(writes=["Entity.label"])
def names(doc):
    for word, label in [("Ann", "PERSON"), ("Oslo", "ORG")]:
        for found in re.finditer(word, doc.text):
            doc.add("Entity", *found.span(), label=label)
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory, serving):
    folder = tmp_path_factory.mktemp("editing")
    (folder / "names.py").write_text(STEP)
    (folder / "names.yaml").write_text("steps: [{use: tokenizer}, {use: 'names.py:names'}]")
    docs = [Document(TEXT, id="a", source="s"), Document("Oslo. " * 60, id="b", source="s")]
    with standoff.open_store(folder / "clean.db") as store:
        standoff.run("import", docs, store=store)
        standoff.run(folder / "names.yaml", docs, store=store)
    shutil.copy(folder / "clean.db", folder / "store.db")
    with serving(folder / "store.db", Editor(labels=["PERSON", "GPE"], author="kim")) as address:
        yield folder, address


@pytest.fixture
def store(served):
    with standoff.open_store(served[0] / "store.db") as store:
        yield store
        store.undo(each.number for each in store.corrections())


@pytest.fixture
def visit(page, served, store):
    def visit(path="document", on=page, **asked):
        on.goto(f"{served[1]}{path}?{urlencode(asked or {'source': 's', 'id': 'a'})}")
        return on

    return visit


def entities(store, id="a"):
    return [(each.text, each["label"]) for each in store.document(id)["Entity"]]


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def expect_saved(page, corrections):
    expect(page.locator("#log li")).to_have_count(corrections)
    expect(page.get_by_role("status")).to_have_text("Saved")


def drag(page, first, last):
    """Select with the mouse, from inside one word to inside another."""
    middle = """(root, word) => {
        const node = [...root.querySelectorAll("span")].find((n) => n.textContent.includes(word));
        const range = new Range(), at = node.textContent.indexOf(word);
        range.setStart(node.firstChild, at + 1);
        const { left, top } = range.collapse(true) ?? range.getBoundingClientRect();
        return [left, top + 8];
    }"""
    start, end = (page.locator("#text").evaluate(middle, word) for word in (first, last))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()


def test_keys_alone_resize_relabel_add_reject_and_undo(visit, store):
    page = visit()
    press(page, "ArrowRight Shift+ArrowRight ArrowRight 2 w w Shift+ArrowRight Shift+ArrowDown l")
    expect(page.get_by_label("Label", exact=True)).to_be_focused()
    page.keyboard.type("SHIP\n")
    expect_saved(page, 3)
    assert entities(store) == [("Ann Lee", "PERSON"), ("Oslo", "GPE"), ("Skarv", "SHIP")]
    press(page, "x")
    expect_saved(page, 4)
    expect(page.locator(".annotated")).to_have_text(["Ann Lee", "Oslo"])
    press(page, "u u u u")
    expect_saved(page, 0)
    assert entities(store) == MODEL


def test_the_mouse_alone_adds_resizes_rejects_and_undoes(visit, store):
    page = visit()
    expect(page.locator(".annotated")).to_have_count(2)
    drag(page, "the", "Skarv")
    page.get_by_role("button", name="GPE").click()
    expect_saved(page, 1)
    drag(page, "Ann", "Lee")
    page.get_by_role("button", name="Resize").click()
    expect_saved(page, 2)
    page.locator(".annotated", has_text="Oslo").click()
    page.get_by_role("button", name="Reject").click()
    expect_saved(page, 3)
    page.locator("#log li", has_text="Resized").get_by_role("button").click()
    expect_saved(page, 2)
    assert entities(store) == [("Ann", "PERSON"), ("the Skarv", "GPE")]
    assert {each.author for each in store.corrections()} == {"kim"}


def test_checked_documents_lead_to_the_next_and_then_to_a_score(visit, store):
    page = visit("", find="")
    page.get_by_role("link", name="Correct the first unchecked").click()
    expect(page.locator(".annotated")).to_have_count(2)
    press(page, "ArrowRight ArrowRight 2 c n")
    expect(page.get_by_role("heading", name="b", exact=True)).to_be_visible()
    assert [info.id for info in store.list_documents(Selection(checked=True))] == ["a"]
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("link", name="Entity from")).to_have_text(["Entity from names"])
    page.get_by_role("link", name="Entity from names").click()
    expect(page.locator("tfoot td").last).to_have_text("0.500")
    page.locator(".disagreements a").click()
    page.get_by_role("link", name="Correct the newest").click()
    expect(page.locator("#target")).to_have_text("Entity Oslo")


def test_two_tabs_lose_nothing_and_neither_checks_what_it_has_not_shown(visit, store, browser):
    with browser.new_page() as other:
        first, second = visit(), visit(on=other)
        press(first, "ArrowRight x")
        expect_saved(first, 1)
        press(second, "c")
        expect(second.get_by_role("alert")).to_contain_text("Look it over again")
        expect(second.locator(".annotated")).to_have_text(["Oslo"])
        press(second, "ArrowRight 2")
        expect_saved(second, 2)
    assert entities(store) == [("Oslo", "GPE")]
    assert store.count_documents(Selection(checked=True)) == 0


def test_a_change_made_during_a_run_outlasts_that_run(page, served, serving, tmp_path):
    path = shutil.copy(served[0] / "clean.db", tmp_path / "store.db")
    has_begun, may_end = threading.Event(), threading.Event()

    @standoff.annotator(writes=["Entity.label"])
    def other_model(doc):
        has_begun.set()
        may_end.wait(60)
        doc.add_layer("Entity", [2, 27], [5, 32], label=["PERSON", "SHIP"])

    with serving(path, Editor()) as address, standoff.open_store(path) as store:
        page.goto(f"{address}document?source=s&id=a")
        given = standoff.Pipeline.of(other_model()), Document(TEXT, id="a", source="s")
        run = threading.Thread(target=lambda: standoff.run(*given, store=store, workers=0))
        run.start()
        try:
            assert has_begun.wait(60)
            press(page, "ArrowRight x")
            expect_saved(page, 1)
        finally:
            may_end.set()
            run.join()
        assert entities(store) == [("Skarv", "SHIP")]


def test_a_page_whose_text_has_been_edited_changes_nothing(page, served, serving, tmp_path):
    path = shutil.copy(served[0] / "clean.db", tmp_path)
    with serving(tmp_path / "clean.db", Editor()) as address, standoff.open_store(path) as store:
        page.goto(f"{address}document?source=s&id=a")
        edited = Document(f"{TEXT} More.", id="a", source="s")
        standoff.run(served[0] / "names.yaml", edited, store=store)
        press(page, "ArrowRight x")
        expect(page.get_by_role("alert")).to_contain_text("Reload")
        assert store.corrections() == []


def test_a_change_that_the_server_misses_is_said_so_and_can_be_kept(page, served, serving, store):
    with serving(served[0] / "store.db", Editor()) as address:
        page.goto(f"{address}document?source=s&id=a")
        page.route("**/save", lambda route: route.abort("connectionreset"), times=1)
        press(page, "ArrowRight x")
        expect(page.get_by_role("status")).to_have_text("Not saved")
        expect(page.locator(".annotated")).to_have_text(["Ann", "Oslo"])
        page.get_by_role("button", name="Try again").click()
        expect_saved(page, 1)
    press(page, "ArrowRight x")
    expect(page.get_by_role("alert")).to_contain_text("the server does not answer")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    store.correct(each for _, each in read_decisions(download.value.path()))
    assert entities(store) == []


def test_hits_are_decided_one_after_another_and_none_is_passed_over(visit, store):
    page = visit("query", pattern="Entity[label=ORG]")
    page.get_by_role("link", name="Correct these hits").click()
    expect(page.get_by_role("heading", name="61 undecided hits")).to_be_visible()
    press(page, "2 x a x u ArrowUp x")
    expect(page.locator(".verdict:not(:empty)")).to_have_text(["→ GPE", "rejected", "rejected"])
    assert (entities(store)[1], len(entities(store, "b"))) == (("Oslo", "GPE"), 58)
    press(page, "n")
    expect(page.locator(".concordance li")).to_have_count(11)


def test_one_decision_goes_to_all_undecided_hits_and_is_undone_as_one(visit, store):
    page = visit("review", pattern="Entity[label=ORG]")
    page.on("dialog", lambda dialog: dialog.accept() if "60 hits" in dialog.message else None)
    press(page, "a * 2")
    expect(page.locator(".verdict").last).to_have_text("→ GPE")
    assert (entities(store), set(entities(store, "b"))) == (MODEL, {("Oslo", "GPE")})
    press(page, "u")
    expect(page.locator(".verdict").last).to_be_empty()
    assert len(store.corrections()) == 1


def test_labelling_a_sequence_of_words_adds_an_annotation(visit, store):
    page = visit("review", pattern="Token[text=the] Token[text=Skarv]")
    expect(page.get_by_role("button", name="Reject")).to_be_disabled()
    page.get_by_role("button", name="GPE").click()
    expect(page.locator(".verdict")).to_have_text("→ GPE")
    assert entities(store)[-1] == ("the Skarv", "GPE")


def test_the_editing_pages_fit_a_phone(visit, page, assert_fits):
    page.set_viewport_size({"width": 390, "height": 800})
    visit().locator(".annotated", has_text="Oslo").click()
    expect(page.get_by_role("button", name="Reject")).to_be_in_viewport(ratio=1)
    assert_fits(page)
    assert_fits(visit("review", pattern="Entity"))


def post(address, path, body, **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("POST", path, json.dumps(body), headers)
    with connection.getresponse() as response:
        return response.status


def test_a_write_needs_the_token_and_the_pages_own_origin(served, store):
    reject = Correction(document="a", layer="Entity", start=2, end=5, action="reject")
    body, parts = {"corrections": [reject.to_json()]}, urlsplit(served[1])
    own, path = f"http://{parts.netloc}", f"{parts.path}save"
    assert post(served[1], "/save", body, Origin=own) == 403
    assert post(served[1], path, body) == 403
    for origin in ("null", "http://example.test", "http://127.0.0.1:1"):
        assert post(served[1], path, body, Origin=origin) == 403
    assert post(served[1], path, {"corrections": 3}, Origin=own) == 400
    assert store.corrections() == []
    assert post(served[1], path, body, Origin=own) == 200
    assert entities(store) == MODEL[1:]


def test_all_at_once_is_refused_if_the_hits_are_not_those_counted(served, store):
    parts, body = urlsplit(served[1]), {"action": "reject", "count": 5}
    path = f"{parts.path}decide-all?pattern=Entity"
    assert post(served[1], path, body, Origin=f"http://{parts.netloc}") == 409
    assert store.corrections() == []


def test_a_store_with_no_entities_is_corrected_in_its_layer_with_labels(store):
    review = Document("Too salty.")
    review.add("Key/Category", 0, 10, label="NEGATIVE")
    with standoff.open_store(":memory:") as other:
        standoff.run("import", [review], store=other)
        assert (default_layer(other), default_layer(store)) == ("Key/Category", "Entity")
