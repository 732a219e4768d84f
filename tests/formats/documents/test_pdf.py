import pytest

LEFT = [
    "The harbour board met on Monday to review",
    "the winter timetable and agreed to add two",
    "evening crossings from the start of March.",
]
RIGHT = [
    "Fares will rise by four percent in April to",
    "pay for repairs to the north pier, which was",
    "damaged by the storm in early January.",
]


def column(lines, x=60, top=700, step=14, size=11):
    return [(x, top - step * place, size, line) for place, line in enumerate(lines) if line]


def by_rows(*columns):
    return sorted((line for each in columns for line in each), key=lambda line: -line[1])


def test_paragraphs_run_over_lines_and_pages(files, pdf, marked):
    first = [
        (72, 720, 18, "Ferry report"),
        *column(["The ferry stopped at the har-", "bour on Monday."], 72, 690, 12, 10),
        *column(["Buses ran in its", "place, and the"], 72, 654, 12, 10),
        (72, 40, 10, "Page 1"),
    ]
    second = [(72, 720, 10, "trains waited."), (72, 40, 10, "Page 2")]
    doc = files.read("a.pdf", pdf(first, second))
    assert doc["Heading"].texts() == ["Ferry report"]
    assert doc["Paragraph"].texts() == [
        "The ferry stopped at the harbour on Monday.",
        "Buses ran in its place, and the trains waited.",
    ]
    assert marked(doc, "Page", "number") == [(doc.text[:-15], 1), ("trains waited.", 2)]


def test_a_scan_says_that_it_has_no_text(files, pdf):
    assert "no text" in files.refusal("a.pdf", pdf([]))


def test_a_page_with_no_text_is_named(files, pdf, caplog):
    assert files.read("a.pdf", pdf([(72, 700, 10, "Yes.")], [])).text == "Yes."
    assert "may be scans: 2" in caplog.text


def test_a_damaged_file_is_refused(files):
    assert "damaged" in files.refusal("a.pdf", "%PDF-1.4 and no more")


@pytest.mark.parametrize(
    "written",
    [
        "capabili~ties",
        "long-|term",
        "well-|known",
        "Lee-|Berg",
        "SARS-|CoV-2",
        "5-|10 mg",
        "anti-|inflammatory",
        "p-|value",
        "state-of-|the-art",
        "short- |and long-range",
        "thous~and",
        "hetero~skedastic",
        "hard~ware",
        "zo-|rble and zo-rble",
    ],
)
def test_a_hyphen_at_a_lines_end_stays_if_it_is_the_words_own(files, pdf, written):
    lines = f"It is all about the {written} that we have.".replace("~", "-|").split("|")
    whole = written.replace("~", "").replace("|", "")
    doc = files.read("a.pdf", pdf(column([line.strip() for line in lines])))
    assert doc.text == f"It is all about the {whole} that we have."


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("(It held 10)Tj/F 7 Tf 4 Ts(6)Tj/F 11 Tf 0 Ts( cells.)Tj", "It held 10⁶ cells."),
        ("(It held 10)Tj 4 Ts(6)Tj 0 Ts( cells.)Tj", "It held 10⁶ cells."),
        ("(So Lund)Tj/F 7 Tf 4 Ts(12)Tj/F 11 Tf 0 Ts( found.)Tj", "So Lund ¹² found."),
        ("(Add H)Tj/F 7 Tf -2 Ts(2)Tj/F 11 Tf 0 Ts(O now.)Tj", "Add H₂O now."),
        ("(At )Tj/S 11 Tf(\\263)Tj/F 11 Tf( 65.)Tj", "At ≥ 65."),
        ("/Z 11 Tf<5F005F805317>Tj 0 -14 Td<4EAC7684822A73ED>Tj", "开往北京的航班"),
        ("0 1 -1 0 300 100 Tm(It is on its)Tj 0 -14 Td(side.)Tj", "It is on its side."),
    ],
)
def test_a_line_reads_as_it_is_printed(files, pdf, drawn, text):
    assert files.read("a.pdf", pdf([f"BT/F 11 Tf 60 700 Td{drawn} ET"])).text == text


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("84 703 m 96 703", "Pay 25 now."),
        ("84 699 m 96 699", "Pay 40 25 now."),
        ("0 703 m 400 703", "Pay 40 25 now."),
    ],
)
def test_struck_text_is_left_out_but_not_what_other_rules_touch(files, pdf, rule, text):
    page = ["BT/C 10 Tf 60 700 Td(Pay 40 25 now.)Tj ET", f"0.5 w {rule} l S"]
    assert files.read("a.pdf", pdf(page)).text == text


def test_a_fraction_keeps_its_bar(files, pdf):
    terms = [(84, 704, 7, "1"), (84, 696.5, 7, "2"), "0.4 w 84 702.5 m 88 702.5 l S"]
    page = [(60, 700, 10, "Take"), *terms, (92, 700, 10, "a tablet.")]
    assert files.read("a.pdf", pdf(page)).text == "Take 1/2 a tablet."


@pytest.mark.parametrize("lower", [0, 5])
@pytest.mark.parametrize("order", [by_rows, lambda left, right: left + right])
def test_columns_are_read_one_after_the_other(files, pdf, order, lower):
    page = order(column(LEFT), column(RIGHT, 320, 700 - lower))
    assert files.read("a.pdf", pdf(page))["Paragraph"].texts() == [" ".join(LEFT), " ".join(RIGHT)]


@pytest.mark.parametrize("x", [40, 400])
@pytest.mark.parametrize("order", [by_rows, lambda numbers, text: numbers + text])
def test_line_numbers_are_left_out(files, pdf, order, x):
    page = order(column("123456", x), column(LEFT + RIGHT, 70))
    assert files.read("a.pdf", pdf(page)).text == " ".join(LEFT + RIGHT)


def test_the_numbers_of_paragraphs_are_kept(files, pdf):
    page = by_rows(
        column(["1", "", "", "", "2", "", "", "", "3"], 40),
        column([*LEFT, "", *RIGHT, "", "Ends."]),
    )
    assert [text[:5] for text in files.read("a.pdf", pdf(page))["Paragraph"].texts()] == [
        "1 The",
        "2 Far",
        "3 End",
    ]


def test_a_sentence_runs_on_past_a_footnote(files, pdf, marked):
    mark = "BT/F 7 Tf 261 136 Td(1)Tj ET"
    first = [
        *column(LEFT, top=160),
        mark,
        *column(RIGHT[:2], top=118),
        (60, 70, 8, "1 See the minutes."),
    ]
    doc = files.read("a.pdf", pdf(first, column(RIGHT[2:])))
    assert doc["Paragraph"].texts() == [" ".join([*LEFT, "[1]", *RIGHT]), "[1] See the minutes."]
    assert marked(doc, "Note", "mark") == [("[1] See the minutes.", "1")]
    assert [number for _, number in marked(doc, "Page", "number")] == [1, 2, 1]


def test_a_sentence_runs_on_past_a_figure(files, pdf):
    second = [(60, 700, 11, "Figure 1: The pier."), (60, 660, 11, RIGHT[2])]
    doc = files.read("a.pdf", pdf(column(RIGHT[:2], top=100), second))
    assert doc["Paragraph"].texts() == [" ".join(RIGHT), "Figure 1: The pier."]


def test_each_value_keeps_its_column(files, pdf, marked):
    table = by_rows(
        column(["Drug", "Aspirin", "Warfarin"], top=640),
        column(["Morning", "", "3"], 180, 640),
        column(["Evening", "75", ""], 300, 640),
    )
    doc = files.read("a.pdf", pdf([*column(LEFT), *table, *column(RIGHT, top=590)]))
    rows = ["Drug | Morning | Evening", "Aspirin | | 75", "Warfarin | 3 |"]
    assert doc["Paragraph"].texts() == [" ".join(LEFT), *rows, " ".join(RIGHT)]
    assert ("75", 2, 3, "Evening") in marked(doc, "Cell", "row", "column", "header")


def test_a_cell_may_wrap(files, pdf):
    cells = [
        *by_rows(column(["Drug"]), column(["Dose"], 180), column(["Advice"], 300)),
        *column(["Aspirin in", "water"], top=680),
        *column(["Take it with", "food"], 300, 680),
        *by_rows(column(["Warfarin"], top=646), column(["3"], 180, 646)),
    ]
    rows = ["Drug | Dose | Advice", "Aspirin in water | | Take it with food", "Warfarin | 3 |"]
    assert files.read("a.pdf", pdf(cells))["Paragraph"].texts() == rows


def test_rows_of_numbers_are_not_running_heads(files, pdf):
    pages = [column([f"{7 * page + row} {row * 3} 99" for row in range(5)]) for page in range(3)]
    assert files.read("a.pdf", pdf(*pages)).text.count("99") == 15


def test_items_keep_their_numbers(files, pdf, marked):
    page = by_rows(
        column(["4.", "", "5."], 40), column(["He pays the deposit", "in May.", "She sails."])
    )
    items = [("4. He pays the deposit in May.", 4), ("5. She sails.", 5)]
    assert marked(files.read("a.pdf", pdf(page)), "ListItem", "number") == items


def test_what_is_typed_into_a_form_is_read(files, pdf):
    field = "<</Type/Annot/Subtype/Widget/FT/Tx/F 4/T(name)/V(Ann Lee)"
    field += "/DA(/Helv 11 Tf)/Rect[100 695 300 712]>>"
    form = pdf([(60, 700, 11, "Name:")], catalog="/AcroForm<</Fields[]>>", page=f"/Annots[{field}]")
    assert "Ann Lee" in files.read("a.pdf", form).text


def test_sentences_and_headers_that_recur_are_not_running_heads(files, pdf):
    def page(number):
        cells = by_rows(
            column(["Drug", "", "Aspirin", "Warfarin"]), column(["Dose", "", "5", "3"], 200)
        )
        return [
            *cells,
            (60, 300, 11, f"Signed on day {number}."),
            (60, 40, 9, f"Ward notes {number}"),
        ]

    text = files.read("a.pdf", pdf(*map(page, (1, 2, 3)))).text
    assert (text.count("Drug | Dose"), text.count("Signed"), text.count("Ward")) == (3, 3, 0)


def test_small_line_numbers_may_stand_close(files, pdf):
    page = by_rows(column("123456", 49, size=5), column(LEFT + RIGHT))
    assert files.read("a.pdf", pdf(page)).text == " ".join(LEFT + RIGHT)


def test_a_listing_keeps_its_lines(files, pdf, marked):
    prose = column([f"{one} {other}" for one, other in zip(LEFT * 2, RIGHT * 2, strict=True)])
    listing = "BT/C 11 Tf 60 590 Td(total = first -)Tj 0 -14 Td(  second)Tj ET"
    assert marked(files.read("a.pdf", pdf([*prose, listing])), "Code") == [
        "total = first -\nsecond"
    ]


def test_stretched_spaces_do_not_make_a_table(files, pdf):
    ends = ["These are", "and doing", "this gives"]
    page = by_rows(column(LEFT), column(ends, 292))
    lines = [f"{start} {end}" for start, end in zip(LEFT, ends, strict=True)]
    assert files.read("a.pdf", pdf(page)).text == " ".join(lines)


def test_numbers_that_stand_close_keep_their_columns(files, pdf):
    page = [*by_rows(column(["In", "1"]), column(["Out", "2"], 90), column(["Net", "3"], 150))]
    page += [(60, 672, 11, "12345 12345"), (150, 672, 11, "0")]
    assert files.read("a.pdf", pdf(page))["Paragraph"].texts()[-1] == "12345 | 12345 | 0"


def line(drawn, y=700):
    return f"BT/F 11 Tf 60 {y} Td{drawn} ET"


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("(Give 50 )Tj/O 11 Tf(m)Tj/F 11 Tf(g.)Tj", "Give 50 µg."),
        ("(So )Tj/X 11 Tf(X)Tj/F 11 Tf( n )Tj/Y 11 Tf(2)Tj/F 11 Tf( S.)Tj", "So ∑ n ∈ S."),
        ("(It may )Tj 1 g(not )Tj 0 g(sail.)Tj", "It may sail."),
        ("(It may )Tj 3 Tr(not )Tj 0 Tr(sail.)Tj", "It may sail."),
        ("3 Tr(It was scanned.)Tj", "It was scanned."),
        ("[(S)-300(H)-300(I)-300(P)-300(S)]TJ( sail in May.)Tj", "SHIPS sail in May."),
        ("(See http://example.org/a-)Tj 0 -14 Td(way now.)Tj", "See http://example.org/a-way now."),
    ],
)
def test_a_line_reads_as_it_is_seen_whatever_its_characters_are(files, pdf, drawn, text):
    assert files.read("a.pdf", pdf([line(drawn)])).text == text


def test_white_text_on_a_ground_is_seen(files, pdf):
    page = ["50 690 200 30 re f", line("1 g(Warning)Tj 0 g"), (60, 650, 11, "It sails.")]
    assert files.read("a.pdf", pdf(page)).text.startswith("Warning")


@pytest.mark.parametrize(
    ("seen", "text"),
    [
        ("dc .2024 ba", "אב 2024. גד"),
        ("dcba ONE TWO dcba", "אבגד ONE TWO אבגד"),
        ("dc \\(1,200 50% ba\\) ba", "אב (אב 50% 1,200) גד"),
        ("lk %50 20-10 mk", "بلا 10-20 50% بت"),
        ("THE WORDS dc ba GO", "THE WORDS אב גד GO"),
    ],
)
def test_hebrew_and_arabic_are_in_the_order_of_writing(files, pdf, seen, text):
    assert files.read("a.pdf", pdf([line(f"/H 11 Tf({seen})Tj")])).text == text


def test_a_hebrew_table_is_read_from_the_right(files, pdf):
    cells = [
        (300, 700, "ba"),
        (200, 700, "dc"),
        (100, 700, "da"),
        (300, 686, "cb"),
        (100, 686, "75"),
    ]
    page = [f"BT/H 11 Tf {x} {y} Td({text})Tj ET" for x, y, text in cells]
    assert files.read("a.pdf", pdf(page))["Paragraph"].texts() == ["אב | גד | אד", "בג | | 75"]


def test_justified_lines_are_no_table(files, pdf):
    lines = [
        "representatives expressed serious",
        "and growing doubts about",
        "those long arrangements",
    ]
    page = [
        (60, 714, 11, LEFT[0]),
        *(line(f" 18 Tw({text})Tj 0 Tw", 700 - 14 * at) for at, text in enumerate(lines)),
    ]
    assert files.read("a.pdf", pdf(page)).text == " ".join([LEFT[0], *lines])


def test_a_note_on_each_page_is_no_running_head(files, pdf, marked):
    def page(number):
        cited = line(
            f"(It cost {number}00 dollars)Tj/F 7 Tf 4 Ts({number})Tj/F 11 Tf 0 Ts(.)Tj", 650
        )
        head = (60, 760, 11, "Harbour Board Ltd.")
        return [head, *column(LEFT), cited, (60, 60, 9, number), (78, 60, 9, "See the minutes.")]

    doc = files.read("a.pdf", pdf(*map(page, "123")))
    assert marked(doc, "Note") == [f"[{number}] See the minutes." for number in "123"]
    assert "Ltd." not in doc.text


def test_what_a_browser_adds_to_a_single_page_is_left_out(files, pdf):
    added = [(30, 780, 8, "3/14/24, 9:05 AM"), (30, 20, 8, "example.org"), (550, 20, 8, "1/1")]
    assert files.read("a.pdf", pdf([*column(LEFT + RIGHT), *added])).text == " ".join(LEFT + RIGHT)


def test_drawn_bullets_and_inner_numbers_start_items(files, pdf, marked):
    items = ["1. Payment", "1.1 The buyer pays", "a. by card"]
    bullets = ["48 660 4 4 re f", "48 646 4 4 re f", *column(["apples", "pears"], top=658)]
    doc = files.read("a.pdf", pdf([*column(items), *bullets]))
    assert marked(doc, "ListItem") == [*items, "apples", "pears"]


def test_line_numbers_go_though_a_header_has_its_own(files, pdf):
    page = [*column("123456", 40), *column(LEFT + RIGHT, 70), (40, 760, 11, "1")]
    assert files.read("a.pdf", pdf(page)).text.startswith(" ".join(LEFT + RIGHT))


def test_a_running_head_may_be_larger_than_the_text(files, pdf):
    pages = [[(200, 760, 14, "Ferries"), *column(LEFT), (300, 40, 14, each)] for each in "123"]
    assert files.read("a.pdf", pdf(*pages)).text.split() == " ".join(["Ferries", *LEFT * 3]).split()


def test_a_table_may_stand_under_two_columns(files, pdf):
    table = by_rows(column(["Drug", "Aspirin"], top=650), column(["Dose", "75"], 160, 650))
    doc = files.read("a.pdf", pdf([*column(LEFT), *column(RIGHT, 320), *table]))
    assert doc["Paragraph"].texts()[-2:] == ["Drug | Dose", "Aspirin | 75"]


def test_an_underlined_figure_above_its_total_is_no_fraction(files, pdf):
    page = [*column(["250", "300"], step=12), "0.4 w 60 698.5 m 78.3 698.5 l S"]
    assert files.read("a.pdf", pdf(page)).text.split() == ["250", "300"]


def test_a_cell_may_stand_in_the_middle_of_its_row(files, pdf):
    page = [
        *by_rows(column(["Drug"]), column(["Advice"], 180)),
        (60, 662, 11, "Aspirin"),
        *column(["with food and", "some water"], 180, 669),
    ]
    rows = ["Drug | Advice", "Aspirin | with food and some water"]
    assert files.read("a.pdf", pdf(page))["Paragraph"].texts() == rows


def paragraphs(files, data):
    return files.read("a.pdf", data)["Paragraph"].texts()


def test_a_line_that_leaves_room_for_the_next_word_ends_its_paragraph(files, pdf):
    lines = [*LEFT[:2], "evening crossings in March.", *RIGHT]
    assert paragraphs(files, pdf(column(lines))) == [" ".join(lines[:3]), " ".join(RIGHT)]


def test_a_short_line_at_the_foot_of_a_page_does_not_run_on(files, pdf):
    data = pdf(column(["April 2004"]), column(LEFT))
    assert paragraphs(files, data) == ["April 2004", " ".join(LEFT)]


def test_smaller_type_may_end_a_paragraph(files, pdf):
    page = [*column(LEFT[:2]), (60, 672, 9, "[Section 4].")]
    assert paragraphs(files, pdf(page)) == [" ".join([*LEFT[:2], "[Section 4]."])]


def test_a_date_at_the_start_of_a_line_is_no_item(files, pdf):
    lines = ["(3) Die Zahlung mit einem Scheck ist seit dem", "1. Januar 2002 nicht mehr erlaubt."]
    assert paragraphs(files, pdf(column(lines))) == [" ".join(lines)]


def test_entries_of_contents_and_dashed_items_stay_apart(files, pdf):
    lines = ["The board ........ 3", "The fares ........ 7", "- by card", "- in cash"]
    assert paragraphs(files, pdf(column(lines))) == lines


def test_text_may_flow_down_both_sides_of_a_box(files, pdf):
    across = (
        "It was agreed by all of those who were present, and noted by the clerk in the book, that"
    )
    page = [(60, 714, 11, across), *by_rows(column(LEFT), column(RIGHT, 320))]
    rows = [f"{left} {right}" for left, right in zip(LEFT, RIGHT, strict=True)]
    assert files.read("a.pdf", pdf(page)).text.split() == " ".join([across, *rows]).split()


@pytest.mark.parametrize("right", [RIGHT[:1], RIGHT])
def test_passages_side_by_side_run_on_over_the_end_of_a_page(files, pdf, right):
    left = [*LEFT[:2], *(line.lower() for line in LEFT)]
    right = [RIGHT[0], *right[1:2] * 3, RIGHT[2]]
    first = [*column(left[:2]), *column(right[:2], 320)]
    second = [*column(left[2:]), *column(right[2:], 320)]
    assert paragraphs(files, pdf(first, second)) == [" ".join(left), " ".join(right)]


def test_the_columns_of_a_newspaper_stay_in_their_order(files, pdf):
    first = [
        *column(LEFT[:2]),
        *column(["Oslo crossings to those that it has, and to", LEFT[1]], 320),
    ]
    text = files.read("a.pdf", pdf(first, column(LEFT[2:]))).text
    assert text.index("Oslo") < text.index("evening")


def test_a_number_on_each_line_of_a_cell_makes_a_row_of_each(files, pdf):
    page = [*column(["Income", "Tax", "Net"]), *column(["900", "200", "700"], 200)]
    assert paragraphs(files, pdf(page)) == ["Income | 900", "Tax | 200", "Net | 700"]


def test_lines_that_are_closer_than_the_rows_are_one_cell(files, pdf):
    page = [
        *[(60, 700, 11, "Fares"), *column(["Project", "Name"], 200, step=12)],
        *[(60, 668, 11, "Rooms"), *column(["Order", "Number"], 200, 668, 12)],
    ]
    assert paragraphs(files, pdf(page)) == ["Fares | Project Name", "Rooms | Order Number"]


def test_a_running_head_may_drift_as_in_a_scan(files, pdf):
    pages = [
        [(60, y, 9, "THE FERRY"), (300, y, 9, y - 750), *column(LEFT)] for y in (760, 761, 762)
    ]
    assert files.read("a.pdf", pdf(*pages)).text.split() == " ".join(LEFT * 3).split()


def test_prose_is_no_heading_for_being_larger_than_that_of_other_pages(files, pdf):
    data = pdf(column([*LEFT, ""] * 6), column(RIGHT * 9, size=8))
    assert "Heading" not in files.read("a.pdf", data)


@pytest.mark.parametrize(
    ("late", "text"),
    [
        ("/C 7 Tf 120 704 Td(6)Tj", "It held 10⁶ of them, we found, in"),
        ("/C 10 Tf 63 688 Td(only)Tj", "we found, in only the well"),
        ("/C 10 Tf 84 700 Td(XX)Tj", "It held 10 of them"),
    ],
    ids=["a superscript", "a word", "a stamp over other text"],
)
def test_text_that_is_drawn_late_goes_in_the_space_left_for_it(files, pdf, late, text):
    early = [
        "BT/C 10 Tf 60 700 Td[(It held 10)-420( of them, we found, in)]TJ ET",
        "BT/C 10 Tf 90 688 Td(the well by the old church.)Tj ET",
        (60, 650, 10, "It is shut."),
    ]
    assert text in files.read("a.pdf", pdf([*early, f"BT{late} ET"])).text


def test_the_words_that_tesseract_fits_to_a_scan_read_as_prose(files, pdf):
    page = []
    for row, (size, line) in enumerate(zip([12, 14, 12], LEFT, strict=True)):
        x = 60
        for word in line.split():  # each is stretched, with its space, to the width of its picture
            scale = 190 if len(word) < 4 else 100
            page.append(f"BT 3 Tr/T {size} Tf {scale} Tz {x} {700 - 15 * row} Td({word} )Tj ET")
            x += (len(word) + 1) * size * scale / 200 + 3
    assert files.read("a.pdf", pdf(page))["Paragraph"].texts() == [" ".join(LEFT)]
