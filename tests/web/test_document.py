import pytest
from playwright.sync_api import expect

from standoff import Document
from standoff.pages import page as html_of


@pytest.fixture
def doc():
    doc = Document("🚀 Ann left the Bank of England.\r\n\r\nShe slept.", id="note")
    starts, ends = [2, 6, 11, 15, 20, 23, 35, 39], [5, 10, 14, 19, 22, 30, 38, 44]
    deps = ["nsubj", "ROOT", "det", "dobj", "prep", "pobj", "nsubj", "ROOT"]
    tokens = doc.add_layer("Token", starts, ends, dep=deps)
    tokens.set_links("head", tokens, [1, 1, 3, 1, 3, 4, 7, 7])
    doc.add_layer("Sentence", [0, 35], [31, 45])
    doc.add_layer("Entity", [2, 15, 23], [5, 30, 30], label=["PERSON", "ORG", "GPE"])
    doc.add_layer("Mention", [2, 35], [5, 38], chain=[0, 0]).set_links("head", tokens, [0, 6])
    return doc


@pytest.fixture
def show(page):
    def show(doc):
        page.set_content(html_of("document", doc))
        return page

    return show


def test_annotations_lie_on_their_words_after_an_emoji(show, doc):
    expect(show(doc).locator(".annotated")).to_have_text(["Ann", "Bank of ", "England"])


def test_overlapping_spans_each_get_a_line(show, doc):
    england = show(doc).locator(".annotated", has_text="England")
    lines = england.evaluate("span => getComputedStyle(span).backgroundImage")
    assert lines.count("linear-gradient") == 2


def test_layers_and_labels_switch_on_and_off(show, doc):
    page = show(doc)
    page.get_by_label("ORG").uncheck()
    page.get_by_label("Mention").check()
    expect(page.locator(".annotated")).to_have_text(["Ann", "England", "She"])


def test_pointing_shows_the_features_of_all_that_lies_there(show, doc):
    page = show(doc)
    page.locator(".annotated", has_text="England").hover()
    expect(page.get_by_role("tooltip").locator("dd")).to_have_text(["GPE", "ORG"])


def test_a_mention_lights_up_its_chain_and_leads_to_the_others(show, doc):
    page = show(doc)
    page.get_by_label("Mention").check()
    page.locator(".annotated", has_text="She").click()
    expect(page.locator(".coreferent")).to_have_text(["Ann", "She"])
    page.locator(".chain").get_by_role("button", name="Ann").click()
    expect(page.locator(".selected")).to_have_text("Ann")


def test_arrow_keys_step_through_annotations_in_text_order(show, doc):
    page, seen = show(doc), []
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
        seen.append(page.locator("#selection q").inner_text())
    assert seen == ["Ann", "Bank of England", "England", "England", "Bank of England"]
    page.keyboard.press("Escape")
    expect(page.locator("#selection")).to_be_empty()


def test_arcs_are_drawn_for_one_sentence_at_a_time(show, doc):
    page = show(doc)
    page.get_by_role("checkbox", name="Dependency arcs").check()
    expect(page.locator(".arc")).to_have_count(5)
    page.get_by_role("button", name="Next sentence").click()
    expect(page.locator("#drawing .word")).to_have_text(["She", "slept"])
    expect(page.locator(".arc")).to_have_text(["nsubj"])


def test_fragments_and_empty_spans_are_shown(show):
    doc = Document("take the bins out")
    doc.layer("Verb").add_fragments([(0, 4), (14, 17)])
    doc.add("Gap", 17, 17)
    page = show(doc)
    expect(page.locator(".annotated")).to_have_text(["take", "out"])
    expect(page.locator(".caret")).to_have_count(1)


def test_markup_stays_text_wherever_it_stands(show, markup):
    doc = Document(
        markup, id=markup, source=markup, metadata={"title": f"a{markup}", markup: markup}
    )
    doc.add(markup, 0, len(markup), label=markup, **{markup: {markup: markup}})
    page = show(doc)
    page.locator(".annotated").click()
    assert page.locator("#text").text_content() == markup
    expect(page.locator("#selection dd").first).to_have_text(markup)
    expect(page.locator("#injected")).to_have_count(0)


def test_a_long_text_is_all_there_but_decorated_only_near_the_window(show):
    doc = Document("word " * 200_000 + "Oslo")
    starts = range(0, 1_000_001, 5)
    doc.add_layer("Word", starts, [start + 4 for start in starts])
    page = show(doc)
    expect(page.locator(".annotated").first).to_have_text("word")
    assert page.locator(".annotated").count() < 5000
    assert page.locator("#text").text_content() == doc.text
    page.locator("#text p").last.scroll_into_view_if_needed()
    expect(page.locator(".annotated").last).to_have_text("Oslo")


def test_an_empty_document_has_a_page(show):
    expect(show(Document("")).get_by_text("None yet")).to_be_visible()


def test_colours_follow_the_system(show, doc):
    page, backgrounds = show(doc), []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    light, dark = (int(colour.removeprefix("rgb(").partition(",")[0]) for colour in backgrounds)
    assert dark < 64 < 192 < light


def test_a_notebook_shows_a_working_page_in_a_frame(page, doc):
    page.set_content(doc._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator(".annotated", has_text="Ann").click()
    expect(frame.locator("#selection dd")).to_have_text("PERSON")
