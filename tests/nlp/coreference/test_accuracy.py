"""The fitted rankers and the rules beside them, on invented text."""

import re

import pytest

import standoff
from standoff_nlp.coreference.chains import STAGES
from standoff_nlp.coreference.mentions import describe_mentions
from standoff_nlp.coreference.pair_features import FeatureSource
from standoff_nlp.coreference.phrases import find_phrases
from standoff_nlp.coreference.ranker import fitted
from standoff_nlp.coreference.syntax import Syntax

# The anaphor is in square brackets, and the head of its antecedent in braces.
PRONOUNS = """
Ann {Lee} thanked Tom Berg. [She] had waited a year.
Ann Lee thanked Tom {Berg}. [He] had waited a year.
The {council} met on Monday. [It] approved the plan.
The {farmers} blocked the road because [they] wanted higher prices.
Before [she] left, {Ingrid} locked the door.
Tom {Berg} told the judge that [he] was sorry.
The {ferry} lost [its] rudder in the storm.
Ann bought three {lamps} and put [them] in the hall.
{Acme} said that [it] would close the plant.
The {pilot} checked [his] map twice.
"[I] will stay," {Ingrid} said.
The {students} handed in [their] essays late.
"""
DESCRIPTIONS = """
A {barge} hit the pier on Monday. Divers inspected [the] barge.
Police found a {knife} in the garden. [The] knife was sent to a laboratory.
The town built a new {library} last year. [The] library has a cafe.
Acme {Corp.} raised its prices. [The] company blamed the cost of steel.
She wrote a long {report} on the floods. Nobody read [the] report.
A {fire} broke out in the mill. [The] fire burned for two days.
President {Berg} arrived on Monday. [The] president met the farmers.
They hired an {engineer} from Oslo. [The] engineer found a crack.
"""


@pytest.fixture(scope="module")
def annotate():
    return standoff.load("annotate")


def is_resolved(annotate, marked):
    def offset(mark):
        return len(re.sub(r"[][{}]", "", marked[: marked.index(mark)]))

    mentions = annotate(re.sub(r"[][{}]", "", marked))["Mention"]
    own = {each["chain"] for each in mentions if each.start == offset("[")}
    return any(each["head"].start == offset("{") and each["chain"] in own for each in mentions)


@pytest.mark.parametrize(("cases", "floor"), [(PRONOUNS, 11), (DESCRIPTIONS, 7)], ids=["p", "d"])
def test_each_ranker_stays_above_its_floor(annotate, cases, floor):
    assert sum(is_resolved(annotate, case) for case in cases.strip().splitlines()) >= floor


@pytest.mark.parametrize(
    "marked",
    [
        "The alloy lets engineers shrink their {sensors} to make [them] cheaper.",
        "The nurse updated the charts. He signed them. The {clerk} wrote a report. [He] filed it.",
        "{Maria}, could [you] please send this file to Peter?",
        "Thanks, {Peter}, [you] were right.",
        "Norvik {Securities}, a unit of Halden Inc., has hired Carol Dunn to lead [its] team.",
        "OSLO, Norway (AP) _ U.S. Treasury Secretary Ann {Lee} arrived on Monday. [She] left.",
    ],
)
def test_plain_pronouns_are_resolved(annotate, marked):
    assert is_resolved(annotate, marked)


@pytest.mark.parametrize(
    ("text", "referent"),
    [
        ("My cats like the garden. They sleep all day.", "My cats"),
        ("OSLO, Norway (AP) _ Treasury Secretary Ann Lee arrived on Monday. She left.", "Ann Lee"),
    ],
)
def test_a_mention_takes_in_no_dateline_and_no_predicate(annotate, text, referent):
    mentions = annotate(text)["Mention"]
    assert mentions[len(mentions) - 1]["referent"] == referent
    assert not any("(AP)" in each.text or "garden" in each.text for each in mentions)


@pytest.mark.parametrize("stage", STAGES)
def test_the_weights_have_just_the_features_that_are_computed(annotate, stage):
    syntax = Syntax.of([annotate("Ann bought a boat. She sold the boat.")])
    mentions = describe_mentions(syntax, find_phrases(syntax))
    source, pairs = FeatureSource(syntax, mentions), STAGES[stage](syntax, mentions)
    computed = source.of_anaphors(pairs.anaphor) | source.of_pairs(pairs)
    assert computed.keys() == fitted(stage).offsets.keys()
