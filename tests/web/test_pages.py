import pytest
from playwright.sync_api import expect

import standoff
from standoff import Cluster, Deduplication, Document, Pattern, StandoffError, Summary
from standoff.pages import page as html_of
from standoff.pages import write_page
from standoff.store.summary import SummarySentence

TEXT = "It rained. The bank, as ever, cut rates. Shops shut."


def summary_of(text, fragments=None):
    sentence = SummarySentence(text, "a", "", 11, 40, 0.5, {"centroid": 0.25}, [], fragments)
    return Summary("news", "summarize", [sentence])


def test_a_saved_page_needs_no_other_file_or_server(page, tmp_path):
    path, requested = tmp_path / "summary.html", []
    write_page(path, "summaries", [summary_of(TEXT[11:40])], [Document(TEXT, id="a")])
    page.on("request", lambda request: requested.append(request.url))
    page.goto(path.as_uri())
    page.locator("summary").click()
    expect(page.locator("blockquote")).to_have_text(TEXT)
    expect(page.locator(".bars .figure")).to_have_text(["0.500", "0.250"])
    expect(page.locator("a")).to_have_count(0)
    assert requested == [path.as_uri()]


def test_a_trimmed_sentence_is_marked_piece_by_piece(page):
    summary = summary_of("The bank cut rates.", [[11, 19], [30, 40]])
    page.set_content(html_of("summaries", [summary], [Document(TEXT, id="a")]))
    expect(page.locator("blockquote mark")).to_have_text(["The bank", "cut rates."])


def test_an_edited_source_is_not_passed_off_as_the_original():
    html = html_of("summaries", [summary_of(TEXT[11:40])], [Document(f"News. {TEXT}", id="a")])
    assert "<blockquote" not in html


def test_a_notebook_shows_the_first_hits(page, markup):
    doc = Document(f"{markup} " + "x" * 200)
    doc.add("Piece", 0, len(markup))
    for start in range(len(markup) + 1, len(doc.text)):
        doc.add("Piece", start, start + 1)
    page.set_content(Pattern("Piece").find(doc)._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.get_by_text("The first 100 hits")).to_be_visible()
    expect(frame.locator(".hit").first).to_have_text(markup)


def test_a_right_to_left_concordance_reads_from_the_right(page):
    doc = Document("قال الوزير " * 12 + "بيروت" + " يوم الجمعة" * 12)
    doc.add("Entity", 132, 137)
    page.set_content(html_of("hits", Pattern("Entity").find(doc)))
    names = (".before", ".before > span", ".hit", ".after")
    before, its_text, hit, after = (page.locator(name).bounding_box() for name in names)
    assert after["x"] < hit["x"] < before["x"]
    assert its_text["x"] == pytest.approx(before["x"], abs=1)  # the far end is the one cut off


def test_split_empty_and_line_end_hits_are_shown_as_they_are(page):
    doc = Document("take the bins out\nnow")
    doc.layer("Piece").add_fragments([(0, 4), (14, 17)])
    doc.add("Piece", 5, 5)
    doc.add("Piece", 17, 18)
    page.set_content(html_of("hits", Pattern("Piece").find(doc)))
    expect(page.locator(".hit")).to_have_text(["take … out", "‸", "↵"])


def test_a_long_deduplication_opens_on_what_was_dropped(page):
    filler = " ".join(f"Boat {n} sailed past buoy {n + 500}." for n in range(70))
    flood = "The river flooded the old market."
    known = "Shops shut early on Monday."
    result = standoff.dedupe([f"{flood} {filler}", flood], known=known, pipeline="dedupe-lexical")
    page.set_content(html_of("dedupe", [result]))
    expect(page.get_by_text("1 of 72 sentences dropped")).to_be_visible()
    expect(page.locator("del")).to_be_in_viewport()
    expect(page.locator(".kept")).to_be_hidden()
    page.get_by_label("Dropped only").uncheck()
    expect(page.locator(".kept")).to_be_visible()


def test_an_input_that_is_also_known_is_neither_counted_nor_its_own_cover():
    old, new = (Document(f"Shops shut on Monday. {n}", id=n) for n in ("Ann left.", "Bo came."))
    cluster = Cluster([old, old.view(), new], metadata={"known": 1})
    pipeline = standoff.load("dedupe-lexical", {"redundancy-remover.caution": 0.3})
    html = html_of("dedupe", [Deduplication.of(pipeline(cluster))])
    assert "1 of 2 sentences dropped, at a caution of 0.3" in html
    assert html.count("<del>") == 1


def test_a_notebook_shows_what_dedupe_dropped(page, markup):
    texts = [
        f"The river flooded the old market.\n\n{markup}",
        "The river flooded the old market. Shops shut.",
    ]
    page.set_content(standoff.dedupe(texts, pipeline="dedupe-lexical")._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.locator("del")).to_have_text("The river flooded the old market.")
    frame.locator("summary").click()
    expect(frame.locator(".removal .snippet circle")).to_have_count(2)
    expect(frame.locator("#injected")).to_have_count(0)


def test_a_page_that_cannot_be_saved_names_its_path(tmp_path):
    with pytest.raises(StandoffError, match=r"cannot write .*gone"):
        write_page(tmp_path / "gone" / "page.html", "document", Document("a"))


def test_a_page_replaces_an_earlier_page_and_no_other_file(tmp_path):
    ours, theirs = tmp_path / "page.html", tmp_path / "article.html"
    theirs.write_text("<!doctype html><p>Mine")
    for text in ("first draft", "second draft"):
        write_page(ours, "document", Document(text))
    with pytest.raises(StandoffError, match="is not a Standoff page"):
        write_page(theirs, "document", Document("a"))
    assert "second draft" in ours.read_text()
    assert theirs.read_text() == "<!doctype html><p>Mine"
