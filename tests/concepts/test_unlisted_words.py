"""Pairs whose difference or likeness lies in words that are in none of the judge's lists."""

import pytest

import standoff

DIFFERENT = [
    ("Mia Holt is the caretaker manager.", "Mia Holt is the manager."),
    ("Mia Holt is the self-proclaimed heiress.", "Mia Holt is the heiress."),
    ("Customs seized a forged banknote.", "Customs seized a banknote."),
    ("The crew staged a dummy evacuation.", "The crew staged an evacuation."),
    ("The council debated a hypothetical merger.", "The council debated a merger."),
    ("Tom Vik met the erstwhile ambassador.", "Tom Vik met the ambassador."),
    ("The compound halted the tumour in zebrafish.", "The compound halted the tumour."),
    ("The reactor melted down during a drill.", "The reactor melted down."),
    ("The glider crossed the Alps in a flight simulator.", "The glider crossed the Alps."),
    ("Tom Vik robbed the casino in the screenplay.", "Tom Vik robbed the casino."),
    ("The auditor ostensibly verified the ledger.", "The auditor verified the ledger."),
    ("The senate tentatively ratified the pact.", "The senate ratified the pact."),
    ("The tenant neglected to bleed the radiators.", "The tenant bled the radiators."),
    ("The striker pretended to sprain his ankle.", "The striker sprained his ankle."),
    ("Gossips whispered that the brewery had folded.", "The brewery had folded."),
    ("The skipper dreamt that the trawler capsized.", "The trawler capsized."),
    ("The warranty covers the gearbox, barring misuse.", "The warranty covers the gearbox."),
    ("The invoice was settled pending approval.", "The invoice was settled."),
    ("The residue weighed ≤3 grams.", "The residue weighed 3 grams."),
    ("The shaft measured ~40 metres.", "The shaft measured 40 metres."),
    ("The survey reached 500+ households.", "The survey reached 500 households."),
    ("The gauge read −7 at dawn.", "The gauge read 7 at dawn."),
    ("The barge carried 12 pallets.", "The barge carried 12 crates."),
    ("The vet prescribed ketoprofen.", "The vet prescribed carprofen."),
    ("The script encrypts the archive.", "The script compresses the archive."),
    ("The tribunal upheld the ruling.", "The tribunal quashed the ruling."),
    ("The regulator suspended the licence.", "The regulator revoked the licence."),
    ("The glacier advanced last winter.", "The glacier retreated last winter."),
    ("The wholesaler invoiced the florist.", "The florist invoiced the wholesaler."),
    ("Steam the leeks and fry the onions.", "Fry the leeks and steam the onions."),
    ("The cousin of the jeweller was kidnapped.", "The jeweller was kidnapped."),
    ("The parser rejects malformed headers.", "The parser rejects headers."),
    (
        "The kiln was inspected in the spring. The lining had cracked.",
        "The chimney was swept in the autumn. The lining had cracked.",
    ),
    (
        "Tulips\n\nPlant the bulbs ten centimetres deep.",
        "Crocuses\n\nPlant the bulbs ten centimetres deep.",
    ),
    (
        "Nora Berg applied for the bursary. Her essay was shortlisted.",
        "Ida Lund applied for the bursary. Her essay was shortlisted.",
    ),
]

SAID_AGAIN = [
    ("A hailstorm flattened the vineyard.", "The vineyard was flattened by a hailstorm."),
    (
        "The orchestra rehearsed the symphony on Thursday.",
        "On Thursday, the orchestra rehearsed the symphony.",
    ),
    ("The museum purchased a tapestry.", "The museum bought a tapestry."),
    ("The physician examined the jockey.", "The doctor examined the jockey."),
    ("The concert commenced at dusk.", "The concert began at dusk."),
    ("Mia Holt, a botanist, catalogued the ferns.", "Mia Holt catalogued the ferns."),
    ("Tom Vik, who is a locksmith, opened the vault.", "Tom Vik is a locksmith."),
    ("The smugglers abandoned the dinghy near Bergen.", "The smugglers abandoned the dinghy."),
    ("The archivist carefully unrolled the parchment.", "The archivist unrolled the parchment."),
    ("A fierce gale toppled the crane.", "A gale toppled the crane."),
    ("The bakery hired an apprentice and doubled its output.", "The bakery hired an apprentice."),
    (
        "The curator's assistant labelled the fossils.",
        "The assistant of the curator labelled the fossils.",
    ),
    ("The recipe needs saffron and cardamom.", "The recipe needs cardamom and saffron."),
    ("The daemon doesn't rotate the logs.", "The daemon does not rotate the logs."),
    ("The foundry laid off fourteen welders.", "The foundry laid off 14 welders."),
]


@pytest.mark.parametrize("pair", DIFFERENT, ids=[first for first, _ in DIFFERENT])
def test_both_stay(pair):
    assert tuple(standoff.dedupe(pair)) == pair


@pytest.mark.parametrize("pair", SAID_AGAIN, ids=[first for first, _ in SAID_AGAIN])
def test_the_second_goes(pair):
    assert list(standoff.dedupe(pair)) == [pair[0], ""]
