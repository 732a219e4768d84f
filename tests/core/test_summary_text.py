import pytest
from markdown_it import MarkdownIt

from standoff.model.passage import Passage
from standoff.store.summary import Summary, SummarySentence
from standoff.tasks.summary_text import MarkdownWriter, TextWriter, escaped


def sentence(text, document="a.txt", source="/news/a.txt", repeats=()):
    return SummarySentence(text, document, source, 0, 4, 0.5, {"position": 1 / 3}, list(repeats))


def test_each_source_is_numbered_once_and_namesakes_are_told_apart():
    sentences = [sentence("One."), sentence("Two.", source="/old/a.txt"), sentence("Three.")]
    assert TextWriter().write(Summary("news", "p", sentences), named=False) == (
        "One. [1]\nTwo. [2]\nThree. [1]\n\n[1] a.txt (/news/a.txt)\n[2] a.txt (/old/a.txt)"
    )


def test_an_explanation_has_the_score_the_features_and_the_first_repeats():
    repeats = [Passage("Once.", "b.txt", "/news/b.txt", 0, 5)] * 7
    summary = Summary("news", "p", [sentence("One.", repeats=repeats)])
    lines = TextWriter(explain=True).write(summary, named=False).splitlines()
    assert lines[1:4] == [
        "    score 0.500, characters 0-4",
        "    position=0.333",
        "    skipped as a repeat (b.txt): Once.",
    ]
    assert lines[8].startswith("    and 2 more")


def test_footnotes_of_a_briefing_never_share_a_label():
    writer = MarkdownWriter()
    story = Summary("s", "p", [sentence("One.")], {"headline": "Big\nnews"}, documents=2)
    writer.write(story, named=True)
    assert writer.write(story, named=True) == "\n## Big news (2 sources)\n\nOne.[^2]\n\n[^2]: a.txt"


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> &amp; *a* `b` \\",
        "[a](http://b) ![c](d)",
        "# a",
        "- a",
        "1998. A",
        "===",
        "> a",
    ],
)
def test_text_stays_text_in_markdown(text):
    tokens = MarkdownIt().parse(f"before\n{escaped(text)}")
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert [child.content for child in tokens[1].children] == ["before", "", text]
