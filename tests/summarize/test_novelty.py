import json
from pathlib import Path

import pytest

import standoff
from standoff import StandoffError

REPORT = """A storm surge flooded about 400 homes in Port Ellery on Tuesday. Two people were
injured. Schools will stay shut for a week. The harbour board sued the town council."""


@pytest.mark.parametrize(
    ("known", "new"),
    [
        ("Senator Lee voted for the budget.", "Senator Lee voted against the budget."),
        ("Take the tablet before meals.", "Take the tablet after meals."),
        ("Rebels tried to capture the airport.", "Rebels captured the airport."),
        ("Ann Lee sued Bo Ray.", "Ann Lee was sued by Bo Ray."),
        ("Der Zug nach Berlin fährt heute nicht.", "Der Zug nach Berlin fährt heute."),
        (
            "The injured driver Bo Ray is recovering in hospital after the crash.",
            "The injured driver Bo Ray died in hospital after the crash.",
        ),
    ],
)
def test_a_sentence_with_the_same_words_and_another_meaning_is_new(any_summarizer, known, new):
    assert any_summarizer(new, known=known).text == new


@pytest.mark.parametrize(
    ("old", "new"),
    [("400", "900"), ("will stay", "will not stay"), ("will stay", "may stay")],
)
def test_only_the_changed_sentence_is_new(any_summarizer, old, new):
    summary = any_summarizer(REPORT.replace(old, new), known=REPORT)
    assert new in summary.text and "harbour board" not in summary.text


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (REPORT, REPORT),
        (
            "Python 3.12 removed the distutils module.",
            "The distutils module was removed in Python 3.12.",
        ),
    ],
)
def test_a_copy_or_rewording_is_not_new(any_summarizer, known, new):
    summary = any_summarizer(new, known=known)
    assert (summary.text, summary.notices) == ("", ["Nothing is new."])


def test_a_profile_leaves_out_what_is_known():
    old, new = "Ann Lee is the mayor of Arden.", "Ann Lee studied law in Oslo."
    options = {"person": "Ann Lee", "pipeline": "summarize-profile"}
    assert standoff.summarize(f"{old} {new}", known=old, **options).text == new


def test_a_known_input_that_cannot_be_read_gives_no_summary():
    with pytest.raises(StandoffError, match=r"Cannot tell what is new.*nosuch"):
        standoff.summarize(REPORT, known=Path("nosuch"))


def test_a_pipeline_without_the_step_refuses_known_documents(write):
    steps = "tokenizer sentence-splitter lead-scorer ngram-filter sentence-selector sentence-order"
    pipeline = write("old.yaml", "steps:\n" + "".join(f"  - use: {s}\n" for s in steps.split()))
    with pytest.raises(StandoffError, match="needs the step `novelty`"):
        standoff.summarize(REPORT, known=REPORT, pipeline=pipeline)


def test_stored_documents_are_known_by_their_dates(cli, write):
    update = "Insurers put the damage in Port Ellery at 45 million euros."
    records = [
        {"id": "first", "date": "2024-03-05", "text": REPORT},
        {"id": "second", "date": "2024-03-06", "text": f"{REPORT} {update}"},
    ]
    cli("run", "import", write("feed.jsonl", "\n".join(map(json.dumps, records))))
    printed = cli("summarize", "--stored", "--known-until", "2024-03-05").stdout
    assert printed.splitlines() == [f"{update} [1]", "", "[1] second"]
    refused = cli("summarize", "--stored", "--known-until", "2023", status=2)
    assert 'No stored document has a date up to "2023"' in refused.stderr
