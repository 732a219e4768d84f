import pytest


def test_markdown_loses_its_markup_and_keeps_its_structure(files):
    doc = files.read(
        "a.md",
        "---\ntitle: Notes\ndate: 2024-03-14\n---\n## The *plan*\n\n"
        "See [the\nmap](m.png) `now`.\n\n"
        "- one\n- two\n\n```\ncode()\n```\n\n|a|b|\n|-|-|\n|1|2|\n\n<p>Raw &amp; ready.</p>\n",
    )
    assert doc.metadata == {"title": "Notes", "date": "2024-03-14"}
    assert [(each.text, each["level"]) for each in doc["Heading"]] == [("The plan", 2)]
    paragraphs = ["See the map now.", "one", "two", "code()", "a | b", "1 | 2", "Raw & ready."]
    assert doc["Paragraph"].texts() == paragraphs


def test_markdown_nested_too_deep_is_refused_not_cut_short(files):
    assert "nest" in files.refusal("a.md", ">" * 500 + " Deep.")


def test_markdown_is_read_up_to_its_limit_of_nesting(files):
    lines = ["  " * depth + f"- {depth}\n" for depth in range(130)]
    assert files.read("a.md", "".join(lines[:120])).text.endswith("119")
    assert "nest" in files.refusal("a.md", "".join(lines))
    assert "nest" in files.refusal("a.md", "---\na: " + "[" * 60 + "]" * 60 + "\n---\nText.")


def test_notes_are_numbered_as_they_are_used_and_none_is_lost(files, marked):
    doc = files.read("a.md", "[^b]: Unused.\n\n[^a]: By the board.\n\nIt rose[^a] 5[^a].\n")
    assert doc.text == "It rose [1] 5 [1].\n\n[1] By the board.\n\n[2] Unused."
    assert marked(doc, "Note") == ["[1] By the board.", "[2] Unused."]


def test_code_keeps_its_lines_and_is_marked(files, marked):
    doc = files.read("a.md", "Run:\n\n```sh\nif a < b:\n  go\n```\n")
    assert marked(doc, "Code") == ["if a < b:\n  go"]


def test_what_only_looks_like_a_tag_is_text(files):
    text = "A List<String> goes in the <title> after <s> of 北京."
    assert files.read("a.md", text.replace("北", "北\n")).text == text


def test_items_and_cells_can_be_told_apart(files, marked):
    doc = files.read(
        "a.md", "4. Pay\n   - [x] now\n\n|Drug|Morning|Evening|\n|-|-|-|\n|Aspirin||75|"
    )
    assert marked(doc, "ListItem", "number", "level") == [("4. Pay", 4, 1), ("[x] now", None, 2)]
    assert marked(doc, "Cell", "table", "row", "column", "header", "is_header")[2:] == [
        ("Evening", 1, 1, 3, None, True),
        ("Aspirin", 1, 2, 1, "Drug", False),
        ("75", 1, 2, 3, "Evening", False),
    ]


def test_a_code_span_keeps_its_signs(files):
    doc = files.read("a.md", "Use `a<b>*&amp;`.\n\nOr `` c`d `` and \\`e`.")
    assert doc.text == "Use a<b>*&amp;.\n\nOr c`d and `e`."


def test_front_matter_may_have_any_line_ends(files):
    doc = files.read("a.md", "---\rtitle: Notes\r---\rText.\r")
    assert (doc.text, doc.metadata) == ("Text.", {"title": "Notes"})


@pytest.mark.parametrize("text", ["It is 2*3*4.", r"So $p*q*r$ and $$\{x_1\}_2$$."])
def test_the_signs_of_a_formula_are_not_markup(files, text):
    assert files.read("a.md", text).text == text


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"From $5 *up* to \$6.", "From $5 up to $6."),
        ("It is $5 (**$4** for members).", "It is $5 ($4 for members)."),
        ("Was $9, then ~~$7~~ $3.", "Was $9, then $3."),
        ("Pay **5$** or [US$6](a.html).", "Pay 5$ or US$6."),
        ("Set $HOME or `$PATH`.", "Set $HOME or $PATH."),
    ],
)
def test_sums_of_money_and_variables_are_no_formula(files, written, text):
    assert files.read("a.md", written).text == text


def test_a_panic_in_the_parser_fails_only_its_file(files, monkeypatch):
    class Parser:  # no input is known that makes the real one panic
        def events(self, markdown):
            raise type("PanicException", (BaseException,), {})("out of bounds")

    monkeypatch.setattr("standoff_formats.documents.markdown.PARSER", Parser())
    assert "parser failed on it: out of bounds" in files.refusal("a.md", "Text.")


def test_a_single_tilde_strikes_nothing(files):
    assert files.read("a.md", r"Add ~2~ or \~3, ~~not 4~~.").text == "Add ~2~ or ~3, ."


def test_a_row_with_more_cells_than_its_header_is_named(files, caplog):
    files.read("a.md", "|Sign|Means|\n|-|-|\n|`a\\|b`|either|\n")
    assert not caplog.text
    files.read("a.md", "|Sign|Means|\n|-|-|\n|`a|b`|either|\n")
    assert "more cells than its header" in caplog.text
