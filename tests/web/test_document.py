import pytest
from playwright.sync_api import expect

from standoff import Document
from standoff.pages import page as html_of
from standoff.pages import write_page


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


@pytest.fixture
def open_at(page, tmp_path):
    def open_at(doc, place):
        write_page(tmp_path / "page.html", "document", doc)
        page.goto(f"{(tmp_path / 'page.html').as_uri()}#{place}")
        return page

    return open_at


def left_edges(page, selector, words):
    """Give the x at which each of some words is drawn within an element."""
    find = """(root, words) => words.map((word) => {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = new Range();
        while (!walker.nextNode().data.includes(word));
        const at = walker.currentNode.data.indexOf(word);
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + word.length);
        return range.getBoundingClientRect().left;
    })"""
    return page.locator(selector).evaluate(find, words)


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


def test_a_pronoun_shows_its_chain_while_its_layer_is_off(show, doc):
    page = show(doc)
    page.locator("#text span", has_text="She").click()
    expect(page.locator(".coreferent")).to_have_text(["Ann", "She"])
    expect(page.get_by_role("checkbox", name="Mention")).not_to_be_checked()


def test_a_relation_and_its_arguments_lead_to_each_other(show):
    doc = Document("Ann left Oslo.")
    ann, oslo = doc.add("Entity", 0, 3), doc.add("Entity", 9, 13)
    doc.add("Trip", 4, 8, who=ann, stops=[oslo])
    page = show(doc)
    page.locator(".annotated", has_text="Oslo").click()
    expect(page.locator(".referrers")).to_have_text("stops of Tripwho Ann")
    page.locator(".referrers").get_by_role("button", name="Trip").click()
    expect(page.locator(".argument")).to_have_text(["Ann", "Oslo"])


def test_every_label_has_a_switch_and_a_colour_of_its_own(show):
    labels = ["PERSON", "ORDINAL", *(f"L{n}" for n in range(38))]
    doc = Document("a " * 40)
    doc.add_layer("Entity", range(0, 80, 2), range(1, 80, 2), label=labels)
    page = show(doc)
    expect(page.locator("#layers ul input")).to_have_count(40)
    expect(page.locator(".tag")).to_have_count(40)
    colours = page.locator(".tag").evaluate_all("all => all.map(n => getComputedStyle(n).color)")
    assert len(set(colours)) == 40


def test_long_numbers_objects_and_vectors_are_readable(show):
    doc = Document("Oslo")
    layer = doc.add_layer("Place", [0], [4], label=[{"kind": "city"}], id=[1234567890123456789])
    layer.set_vectors("embedding", [[0.5] * 384])
    page = show(doc)
    page.locator(".annotated").click()
    shown = ['{"kind":"city"}', "1234567890123456789", "384 numbers: 0.5, 0.5, 0.5, …"]
    expect(page.locator("#selection dd")).to_have_text(shown)
    expect(page.locator(".tag")).to_have_attribute("data-label", shown[0])


def test_layout_shapes_the_text_and_is_not_underlined(show):
    doc = Document("Run this:\n\nmake all")
    doc.add("Layout/Code", 11, 19)
    doc.add("Layout/Page", 0, 19, number=7)
    page = show(doc)
    expect(page.locator("#text .code")).to_have_text("make all")
    expect(page.locator("#text .page")).to_have_attribute("data-label", "p. 7")
    expect(page.locator(".annotated")).to_have_count(0)


@pytest.mark.parametrize(("gap", "line"), [("\n", 90), ("\n", 1900), ("\n\n", 900)])
def test_a_hit_among_short_lines_is_in_view(open_at, gap, line):
    doc = Document(gap.join(f"n{n}" for n in range(2000)))
    starts = [doc.text.index(f"n{n}{gap}") for n in range(1999)]
    doc.add_layer("Entity", starts, [start + 1 for start in starts], label=["X"] * 1999)
    page = open_at(doc, f"at={starts[line] + 1}-{starts[line] + 3}")
    page.wait_for_timeout(300)  # the blocks around it are laid out meanwhile
    expect(page.locator(".sought")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("place", "texts", "sign"),
    [("0-4,14-17", ["take", "out"], None), ("5-5", [""], "‸"), ("17-19", [""], "↵")],
)
def test_a_split_empty_or_line_end_hit_is_marked_as_it_is(open_at, place, texts, sign):
    page = open_at(Document("take the bins out\n\nnow"), f"at={place}")
    expect(page.locator(".sought")).to_have_text(texts)
    assert page.locator(".sought").first.get_attribute("data-label") == sign


@pytest.mark.parametrize("text", ["من 10 - 20 شخص", "בין 10-20 איש", "من 10:20 حتى"])
def test_labels_leave_right_to_left_text_in_its_order(show, text):
    doc, words = Document(text), [text[:2], "10", "20", text[-3:]]
    doc.add("Entity", text.index("10"), text.index("10") + 2, label="CARDINAL")
    page, orders = show(doc), []
    for count in (1, 0):
        page.get_by_role("checkbox", name="Entity").set_checked(bool(count))
        expect(page.locator(".tag")).to_have_count(count)
        orders.append(sorted(zip(left_edges(page, "#text", words), words, strict=True)))
    assert [word for _, word in orders[0]] == [word for _, word in orders[1]]
    assert orders[0][-1][1] == text[:2]


def test_arcs_are_those_of_the_sentence_clicked_or_in_view(show):
    doc = Document("".join(f"a{n:03} b. c{n:03} d.\n\n" for n in range(200)))
    starts = [17 * n + at for n in range(200) for at in (0, 5, 8, 13)]
    tokens = doc.add_layer("Token", starts, [s + (4, 1)[n % 2] for n, s in enumerate(starts)])
    tokens.set_links("head", tokens, [n | 1 for n in range(800)])
    doc.add_layer("Sentence", starts[::2], [start + 7 for start in starts[::2]])
    doc.add_layer("Passage", starts[::4], [start + 15 for start in starts[::4]])
    page = show(doc)
    page.get_by_role("checkbox", name="Dependency arcs").check()
    page.locator("#text span", has_text="c001").click()
    expect(page.locator("#drawing .word").first).to_have_text("c001")
    page.evaluate("scrollTo(0, 4000)")
    expect(page.locator("#drawing .word").first).not_to_have_text("c001")
    expect(page.locator(".parsed").last).to_be_in_viewport()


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
    expect(frame.locator("#selection dd").first).to_have_text("PERSON")
