import pytest

import standoff
from standoff import Document, Pipeline
from standoff_summarize.coverage.candidates import Candidates
from standoff_summarize.coverage.trimmer import Trimmer, shortenings, text_of


@pytest.fixture(scope="module")
def shortest():
    pipeline = Pipeline.of(standoff.load("annotate"), Candidates(), Trimmer())

    def shortest(text):
        (candidate,) = pipeline(Document(text, metadata={"language": "en"}))["Candidate"]
        return min((text_of(candidate, kept) for kept in shortenings(candidate)), key=len)

    return shortest


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("The bank cut its main rate on Tuesday.", "The bank cut its main rate."),
        ("On Friday, a man was rescued by boat.", "A man was rescued by boat."),
        ("However, the schools stayed open.", "The schools stayed open."),
        ("The wall, however, was never repaired.", "The wall was never repaired."),
        ("Winds reached 160 kph (100 mph) at sea.", "Winds reached 160 kph at sea."),
        ("Ann Lee, a former engineer, was elected mayor.", "Ann Lee was elected mayor."),
        ("Rescuers found 12 people, including two children.", "Rescuers found 12 people."),
        ("The Coastal Roads Agency (CRA) shut it.", "The Coastal Roads Agency shut it."),
        ("Ann Lee, 45, was elected mayor.", "Ann Lee was elected mayor."),
        ("Two boats sank, police said Monday.", "Two boats sank, police said."),
    ],
)
def test_weekdays_asides_and_connectives_go(shortest, text, left):
    assert shortest(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "The drug, which has not been approved, is sold online.",
        "The drug, which may cause cancer, is sold online.",
        "The bridge will open (if the tests succeed) in the spring.",
        "The wall was weak (according to the council) for years.",
        "The wall, which engineers said was weak, failed.",
        "Ann Lee, a lawyer for the company, said the wall was safe.",
        "The mayor did not resign after the council lost the vote.",
        "The merger will go ahead (subject to approval) in May.",
        "The merger will go ahead, depending on a vote by shareholders.",
        "The vaccine is safe (in mice, at least) and cheap.",
        "The mayor took a bribe (per court filings) in May.",
        "The mayor took a bribe, as court records show.",
        "The mayor took a bribe -- or so his rivals maintain -- in May.",
        "Sales rose 4 percent, excluding fuel.",
        "Nobody died on Tuesday.",
        "The bridge will open on Monday.",
        "The vote was moved from Monday to Friday.",
        "Tuesday's storm sank two boats.",
        '"The wall failed on Tuesday," the mayor said.',
        "Passengers who had tickets were rescued.",
        "Police closed the school after a bomb threat, which turned out to be a hoax.",
        "Acme had a net income of (5) million.",
        "The drug is safe for adults, who weigh more than 50 kg.",
        "The mayor — a puppet in the school play — was burned.",
        "Ann Lee, a fictional detective, solved the case.",
        "Ann Lee won the race during her dream.",
        "But for the seat belt, the driver would have died.",
        "Very low doses are safe.",
        "The museum was closed on Sunday.",
        "Ten people died last month.",
        "The ticket costs 50 euros, including tax.",
        "The ship sailed 20 miles (30 yards) and sank.",
        "The drug cured cancer (in 3 mice).",
        "The patient took the tablets (two) at noon.",
    ],
)
def test_negations_conditions_hedges_sources_and_needed_days_stay(shortest, text):
    assert shortest(text) == text


def test_a_trimmed_summary_leads_back_to_the_original(root):
    summary = standoff.summarize(root / "examples" / "news", trim=True)
    trimmed = [sentence for sentence in summary.sentences if sentence.fragments]
    assert trimmed
    for sentence in trimmed:
        text = (root / "examples" / "news" / sentence.document).read_text("utf-8")
        kept = "".join(text[start:end] for start, end in sentence.fragments)
        assert kept.replace(" ", "").lower() == sentence.text.replace(" ", "").lower()
        assert (
            sentence.start <= sentence.fragments[0][0] < sentence.fragments[-1][1] <= sentence.end
        )
