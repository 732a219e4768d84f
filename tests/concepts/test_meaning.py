"""Pairs that a likeness of words misjudges, in either order."""

import pytest

import standoff
from standoff import Cluster, Document
from standoff_concepts import Judge

PIPELINES = ["dedupe", "dedupe-lexical"]

DIFFERENT = {
    "patient": (
        "Ann Lee was admitted to Oslo Hospital on Monday. The patient has diabetes.",
        "Bo Ray was admitted to Oslo Hospital on Friday. The patient has diabetes.",
    ),
    "patient, for two sentences": (
        "Ann Lee was admitted to Oslo Hospital on Monday. The patient has diabetes. The patient was"
        " told to take insulin twice a day and to come back to the clinic after two weeks.",
        "Bo Ray was admitted to Oslo Hospital on Friday. The patient has diabetes. The patient was"
        " told to take insulin twice a day and to come back to the clinic after two weeks.",
    ),
    "accident": (
        "A bus crashed in Oslo on Monday. Three people died.",
        "A train derailed in Rome on Friday. Three people died.",
    ),
    "motion": (
        "The board considered the budget. The motion was approved.",
        "The board considered the pay rise. The motion was approved.",
    ),
    "heading": (
        "Acme results 2020\n\nSales fell by 5% at Acme.",
        "Acme results 2023\n\nSales fell by 5% at Acme.",
    ),
    "less than": ("The lead level in Oslo was <5 mg.", "The lead level in Oslo was 5 mg."),
    "en dash": ("The temperature in Oslo was –20.", "The temperature in Oslo was 20."),
    "brackets": ("The result in Oslo was (4.2).", "The result in Oslo was 4.2."),
    "tick": ("- [x] Ann paid the bill.", "- [ ] Ann paid the bill."),
    "previous": ("Bo is the previous mayor.", "Bo is the mayor."),
    "future": ("Bo is the future mayor.", "Bo is the mayor."),
    "ousted": ("Bo is the ousted mayor.", "Bo is the mayor."),
    "in mice": ("The drug cured cancer in mice.", "The drug cured cancer."),
    "in a dream": ("Ann Lee won the race in her dream.", "Ann Lee won the race."),
    "against": ("Senator Lee voted for the budget.", "Senator Lee voted against the budget."),
    "after": ("Take the tablet before meals.", "Take the tablet after meals."),
    "tried": ("Rebels tried to capture the airport.", "Rebels captured the airport."),
    "passive": ("Ann Lee sued Bo Ray.", "Ann Lee was sued by Bo Ray."),
    "German": ("Der Zug nach Berlin fährt heute nicht.", "Der Zug nach Berlin fährt heute."),
    "died": (
        "The injured driver Bo Ray is recovering in hospital after the crash.",
        "The injured driver Bo Ray died in hospital after the crash.",
    ),
}

REWORDED = [
    (
        "Python 3.12 removed the distutils module.",
        "The distutils module was removed in Python 3.12.",
    ),
    ("The timeout defaults to 30 seconds.", "The default timeout is 30 seconds."),
]

PAGES = {
    "en": (
        "The pump has two valves.",
        "Both must be shut before any work starts.",
        "It then takes ten minutes to drain.",
        "The filter can be lifted out after that.",
        "It should be rinsed in cold water.",
    ),
    "de": (
        "Die Pumpe hat zwei Ventile.",
        "Beide müssen vor jeder Arbeit geschlossen werden.",
        "Danach läuft sie zehn Minuten lang leer.",
        "Der Filter lässt sich dann herausheben.",
        "Er wird mit kaltem Wasser gespült.",
    ),
    "zh": (
        "水泵有两个阀门。",
        "工作前必须关闭。",
        "然后排水十分钟。",
        "之后可以取出滤芯。",
        "请用冷水冲洗。",
    ),
}


@pytest.mark.parametrize("pair", DIFFERENT.values(), ids=DIFFERENT)
def test_both_stay_in_two_documents_and_in_one(pair):
    for passages in (pair, pair[::-1], ("\n\n".join(pair),)):
        assert tuple(standoff.dedupe(passages)) == passages


@pytest.mark.parametrize("pair", DIFFERENT.values(), ids=DIFFERENT)
def test_the_judge_needs_no_coreference_to_find_the_second_new(pair):
    judge = Judge(standoff.load("annotate")(Cluster(map(Document, pair))))
    known = [n for n, sentence in enumerate(judge.sentences) if sentence.document.text == pair[0]]
    assert judge.said(range(len(known), len(judge.sentences)), among=known) == {}


@pytest.mark.parametrize("pair", REWORDED)
def test_a_rewording_goes(pair):
    for first, second in (pair, pair[::-1]):
        assert list(standoff.dedupe([first, second])) == [first, ""]


def test_sentences_with_the_same_terms_are_compared_though_one_is_misparsed():
    assert standoff.dedupe(["The port defaults to 8080.", "The default port is 8080."])[1] == ""


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_the_overlap_of_two_chunks_goes_in_any_language(page, pipeline):
    first, second = " ".join(page[:4]), " ".join(page[2:])
    assert list(standoff.dedupe([first, second], pipeline=pipeline)) == [first, page[4]]
    swapped = standoff.dedupe([second, first], pipeline=pipeline).text
    assert [swapped.count(sentence) for sentence in page] == [1] * len(page)


def test_chunks_out_of_order_lose_an_overlap_of_one_sentence():
    start = "The crew boarded at dawn. Grissom began the test an hour later."
    shared = "The launch was delayed by a strange smell in the cabin."
    end = "Engineers later traced the fault to a frayed cable under a seat."
    chunks = [f"{shared} {end}", f"{start} {shared}"]
    assert list(standoff.dedupe(chunks)) == [end, chunks[1]]


def test_a_run_in_the_middle_of_two_german_texts_goes():
    page = PAGES["de"]
    texts = [" ".join(page), f"Heute beginnt die Wartung im Keller. {' '.join(page[1:3])} Gut so."]
    assert standoff.dedupe(texts)[1] == "Heute beginnt die Wartung im Keller. Gut so."


@pytest.mark.parametrize("introduction", ["", "On Monday, Ann wrote:\n"])
def test_a_mail_that_is_quoted_in_the_reply_goes(introduction):
    mail = (
        "The ferry leaves at noon and we must be at the pier by eleven. Bring a coat. It may rain."
    )
    quoted = "> " + mail.replace(" be ", "\n> be ").replace(" It ", "\n> It ")
    result = standoff.dedupe([mail, f"Thanks, I will come.\n\n{introduction}{quoted}"])
    assert list(result) == [mail, f"Thanks, I will come.\n\n{introduction}".strip()]


@pytest.mark.parametrize(
    "quoting",
    [
        "On Mon, 4 Mar 2024, Ann wrote:\n> {}",
        "Am 04.03.2024 um 10:00 schrieb Ann:\n> {}",
        "On Tuesday, Cy wrote:\n> Good.\n>\n> On Monday, Ann wrote:\n>> {}",
        "-----Original Message-----\nFrom: Ann\nSent: 4 March 2024\nTo: Bo\nSubject: Audit\n\n{}",
    ],
)
def test_a_mail_file_that_another_quotes_goes_from_the_reply(write, quoting):
    body = "The auditors arrive on Thursday at nine. We need the ledgers by then."
    mail = write("1.eml", f"From: ann@example.org\nSubject: Audit\n\n{body}\n")
    reply = f"From: bo@example.org\nSubject: Re: Audit\n\nAll is ready.\n\n{quoting.format(body)}\n"
    result = standoff.dedupe([mail, write("2.eml", reply)])
    assert result[0].strip() == body
    assert " ".join(removal.text for removal in result.removed) == body


def test_a_greater_than_sign_that_opens_a_line_is_no_mark_of_mail():
    passages = (
        "The study took in adults aged\n> 65 years.",
        "The study took in adults aged 65 years.",
    )
    assert tuple(standoff.dedupe(passages)) == passages


def test_one_answer_from_two_authors_stays():
    mails = [Document("I will pay the bill.", metadata={"from": name}) for name in ("Ann", "Bo")]
    assert not standoff.dedupe(mails).removed


def test_one_sentence_under_two_titles_stays():
    titles = ("Acme results 2020", "Acme results 2023")
    docs = [Document("Sales fell by 5% at Acme.", metadata={"title": title}) for title in titles]
    assert not standoff.dedupe(docs).removed


def test_a_table_or_a_block_of_code_stays_or_goes_whole(write):
    table = "| Size | Price |\n|--|--|\n| S | 4 |\n| M | {} |"
    text = "Prices are below.\n\n" + table + "\n\n```\nx = 1\ny = {}\n```\n"
    paths = [write(f"{n}.md", text.format(price, price)) for n, price in enumerate((5, 6, 5))]
    first, second, third = standoff.dedupe(paths)
    assert (second, third) == (first.replace("5", "6"), "")


def test_two_reports_of_one_story_cover_each_other_more_freely_than_two_sentences():
    lead = "A barge struck the Tay Bridge near Dundee on Monday. Nobody was hurt. Trains stopped. "
    full = "Engineers found deep cracks below the old northern span."
    short = "Engineers found deep cracks below the northern span."
    assert standoff.dedupe([lead + full, lead + short]).text == lead + full
    assert not standoff.dedupe([full, short]).removed


@pytest.mark.parametrize(
    "full",
    [
        "Engineers found cracks in three iron piers, officials said.",
        "Officials said that engineers found cracks in three iron piers.",
        'Bo Ray said: "Engineers found cracks in three iron piers."',
        "In the film, engineers found cracks in three iron piers.",
        "Engineers and divers found cracks in three iron piers.",
    ],
)
def test_even_in_two_reports_of_one_story_a_limited_claim_covers_no_plain_one(full):
    lead = "A barge struck the Tay Bridge near Dundee on Monday. Nobody was hurt. Trains stopped. "
    short = "Engineers found cracks in three iron piers."
    result = standoff.dedupe([lead + full, lead + short])
    assert full in result[0]
    assert short in result[1]


def test_the_pieces_of_sentences_at_the_edges_of_chunks_go():
    page = " ".join(PAGES["en"])
    first, second = page[: page.index("ted out")], page[page.index("fore any") :]
    assert standoff.dedupe([first, second]).text.split() == page.split()


def test_the_last_lines_of_two_versions_are_no_cut_sentences():
    passages = ("The order was sent. The total is 50", "The order was sent. The total is 5")
    assert standoff.dedupe(passages)[1].endswith("The total is 5")


def test_the_stock_sentences_of_two_meetings_minutes_stay():
    form = (
        "Ann Lee and Bo Ray met in Oslo at {}. {} Bo Ray proposed that it be accepted. Ann Lee"
        " seconded the motion. The motion was carried by a show of hands after a short discussion."
    )
    minutes = (
        form.format("noon", "The treasurer presented a plan to resurface the tennis courts."),
        form.format("six", "A resident had written to ask for a dog bin."),
    )
    assert tuple(standoff.dedupe(minutes)) == minutes
