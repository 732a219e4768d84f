"""What may go and what must stay, for each pipeline, in either order."""

import pytest

import standoff

PIPELINES = ["dedupe", "dedupe-lexical"]

DIFFERENT = {
    "who did what": ("Ann sued Bo.", "Bo sued Ann."),
    "who did what, passive": ("Ann sued Bo.", "Ann was sued by Bo."),
    "who did what, common nouns": ("The dog bit the man.", "The man bit the dog."),
    "recipient": ("Ann gave Bo the key.", "Bo gave Ann the key."),
    "direction": ("The train runs from Oslo to Bergen.", "The train runs from Bergen to Oslo."),
    "comparison": ("Gold is heavier than lead.", "Lead is heavier than gold."),
    "cause": ("The fire caused the blast.", "The blast caused the fire."),
    "order": ("Ann left before Bo arrived.", "Ann left after Bo arrived."),
    "two clauses": ("Ann won and Bo lost.", "Bo won and Ann lost."),
    "owner": ("Ann's lawyer called Bo.", "Bo's lawyer called Ann."),
    "number": ("12 died.", "21 died."),
    "number in words": ("Three people were hurt.", "Four people were hurt."),
    "numbers swapped": ("The blast killed 3 and hurt 12.", "The blast killed 12 and hurt 3."),
    "magnitude": ("The deal is worth $5 million.", "The deal is worth $5 billion."),
    "currency": ("The ticket costs $50.", "The ticket costs €50."),
    "sign": ("The temperature was 5 degrees.", "The temperature was -5 degrees."),
    "decimal": ("The rate is 1.5 percent.", "The rate is 15 percent."),
    "unit": ("The dose is 5 mg a day.", "The dose is 5 g a day."),
    "long unit": ("The road is 5 miles long.", "The road is 5 kilometres long."),
    "bound": ("At least 40 people died.", "At most 40 people died."),
    "bound or none": ("More than 40 people died.", "40 people died."),
    "inequality": ("The test passes when x < 5.", "The test passes when x > 5."),
    "version": ("The bug affects version 2.1.3.", "The bug affects version 2.1.4."),
    "weekday": ("The vote is on Monday.", "The vote is on Tuesday."),
    "month": ("The plant closed in May.", "The plant closed in March."),
    "year": ("The plant closed in 1998.", "The plant closed in 1989."),
    "bare day": ("The plant closed Monday.", "The plant closed before Monday."),
    "honorific": ("Mr. Lee resigned on Monday.", "Mrs. Lee resigned on Monday."),
    "deadline": ("The shop opens on Friday.", "The shop opens until Friday."),
    "name": ("Ann Lee won the prize.", "Kim Lee won the prize."),
    "place": ("The summit was held in Austria.", "The summit was held in Australia."),
    "negation": ("It is safe.", "It is not safe."),
    "contraction": ("The drug works.", "The drug doesn't work."),
    "never": ("The minister visited the plant.", "The minister never visited the plant."),
    "no": ("Passengers were hurt.", "No passengers were hurt."),
    "without": ("The bill passed with changes.", "The bill passed without changes."),
    "no longer": ("The bridge is open.", "The bridge is no longer open."),
    "negative prefix": ("The search was lawful.", "The search was unlawful."),
    "moved negation": ("Ann did not come, but Bo did.", "Bo did not come, but Ann did."),
    "failure": ("The crew stopped the leak.", "The crew failed to stop the leak."),
    "denial": ("The firm bribed officials.", "The firm denied that it bribed officials."),
    "accusation": ("Bo stole the car.", "Bo was accused of stealing the car."),
    "rumour": ("The mayor resigned.", "The rumour that the mayor resigned spread fast."),
    "prevention": ("The bomb exploded.", "Police defused it before the bomb exploded."),
    "distant negation": ("Bo lied.", "At no time did Bo lie."),
    "belief": ("The wall is weak.", "Engineers fear the wall is weak."),
    "score": ("Leeds won 3-1.", "Leeds won 1-3."),
    "unit's case": ("The file is 5 MB.", "The file is 5 Mb."),
    "preposition": ("Ann put the key in the desk.", "Ann put the key on the desk."),
    "question word": ("Ann knows where Bo left.", "Ann knows when Bo left."),
    "unfinished": ("The swimmer drowned.", "The swimmer was drowning."),
    "inside a phrase": ("The dog barked.", "The owner of the dog barked."),
    "modal": ("The bank will cut rates.", "The bank may cut rates."),
    "duty": ("Visitors must wear helmets.", "Visitors can wear helmets."),
    "plan": ("The firm closed the plant.", "The firm planned to close the plant."),
    "hedge": ("The guard took the money.", "The guard allegedly took the money."),
    "almost": ("The boat sank.", "The boat almost sank."),
    "condition": ("The match will be cancelled.", "The match will be cancelled if it rains."),
    "inside a condition": ("The dam fails.", "If the dam fails, the town floods."),
    "question": ("The bridge is safe.", "Is the bridge safe?"),
    "tense": ("The road is closed.", "The road was closed."),
    "under way": ("The city is building a school.", "The city has built a school."),
    "former": ("Bo is the mayor.", "Bo is the former mayor."),
    "quantifier": ("All the wells are dry.", "Some of the wells are dry."),
    "few": ("Voters trust the mayor.", "Few voters trust the mayor."),
    "or": ("Applicants need a passport and a visa.", "Applicants need a passport or a visa."),
    "particle": ("The nurse turned the pump on.", "The nurse turned the pump off."),
    "speaker": ("Ann said the wall was weak.", "Bo said the wall was weak."),
    "said or so": ("The wall was weak.", "Bo said the wall was weak."),
    "source": ("According to police, two men fled.", "According to neighbours, two men fled."),
    "source or none": ("Two men fled.", "Two men fled, according to police."),
    "speakers swapped": (
        "Ann said prices rose, and Bo said wages fell.",
        "Bo said prices rose, and Ann said wages fell.",
    ),
    "opposite verb": ("Sales rose in June.", "Sales fell in June."),
    "opposite noun": ("Imports grew last year.", "Exports grew last year."),
    "related verb": ("The storm damaged the pier.", "The pier was destroyed by the storm."),
    "related noun": ("Ann fed the cat.", "The dog was fed by Ann."),
    "rare words": ("The patient has hypertension.", "The patient has hypotension."),
    "drug": ("The nurse gave the patient amoxicillin.", "The nurse gave the patient ampicillin."),
    "same stem": ("The university is old.", "The universe is old."),
    "plural": ("The police arrested a suspect.", "The police arrested suspects."),
    "degree": ("The new engine is fast.", "The new engine is faster."),
    "pronoun": ("The judge praised him.", "The judge praised her."),
    "feet and inches": ("The pipe is 5' long.", 'The pipe is 5" long.'),
    "operator": ("The loop ends when x != y.", "The loop ends when x = y."),
    "displayed sign": ('The separator is ",".', 'The separator is ";".'),
    "option's case": ("Pass -r to copy the folder.", "Pass -R to copy the folder."),
    "identifier": ("Set the option max_items to ten.", "Set the option max_item to ten."),
    "defined term": ("The buyer may copy the Software.", "The buyer may copy the software."),
    "quotation marks": ('Bo is a "doctor".', "Bo is a doctor."),
    "infinitive": ("Bo has to pay the fine.", "Bo has paid the fine."),
    "lasting state": ("Bo has lived in Oslo for years.", "Bo lived in Oslo for years."),
    "modal perfect": ("Ann must have paid.", "Ann must pay."),
    "a few": ("A few voters trust Bo.", "Few voters trust Bo."),
    "except": ("Everyone but Bo left.", "Everyone and Bo left."),
    "commas": ("The riders, who had tickets, boarded.", "The riders who had tickets boarded."),
    "order of steps": ("Stop the pump and open the valve.", "Open the valve and stop the pump."),
    "paired lists": ("Ann and Bo scored 3 and 5.", "Ann and Bo scored 5 and 3."),
    "place of only": ("Ann only reads the report.", "Only Ann reads the report."),
    "place of if": ("If it rains, the road floods.", "If the road floods, it rains."),
    "class": ("Cats are animals.", "Animals are cats."),
    "permission": ("Bo may not attend.", "Bo might not attend."),
    "near synonym": ("The club postponed the match.", "The club cancelled the match."),
    "short foreign": ("Anna verklagt Bo.", "Bo verklagt Anna."),
}

NARROWER = [
    ("No cars are allowed.", "No diesel cars are allowed."),
    ("All staff must attend.", "All new staff must attend."),
    ("The drug is not safe.", "The drug is not safe for children."),
    ("Drugs are safe.", "Cheap drugs are safe."),
    ("The shop is closed.", "The shop is closed on Sundays."),
    ("Visitors must wear helmets.", "Visitors must wear helmets in the mine."),
    ("Ann flew to York.", "Ann flew to New York."),
    ("Bo carried a gun.", "Bo carried a toy gun."),
    ("Bo killed Ann.", "In the novel, Bo killed Ann."),
    ("Bo went to Paris.", "Bo nearly went to Paris."),
    ("Bo lost.", "Bo lost his keys."),
    ("The firm failed.", "The firm failed to pay."),
    ("The storm flooded 400 homes.", "The storm flooded 400 more homes."),
    ("Ann earned $50,000.", "Ann and Bo earned $50,000."),
    ("The patient denied chest pain.", "The patient denied chest pain on exertion."),
    ("Sales rose 5%.", "Sales rose 5% in Europe."),
    ("Acme lost $5 million.", "Acme lost $5 million in March."),
    ("The ferry sank.", "The ferry sank, but this was a hoax."),
    ("Ann climbed the tallest tower.", "Ann climbed the tallest tower in Oslo."),
]

SAME = {
    "copy": ("The ferry leaves at noon.", "The ferry leaves at noon."),
    "voice": ("A barge struck the bridge.", "The bridge was struck by a barge."),
    "hard wrap": ("The bank cut\nrates today.", "The bank cut rates today."),
    "fronting": ("The plant closed on Monday.", "On Monday, the plant closed."),
    "numeral": ("Twelve people were hurt.", "12 people were hurt."),
    "tens": ("The city moved thirty families.", "The city moved 30 families."),
    "percent sign": ("Sales rose 2 percent.", "Sales rose 2%."),
    "short unit": ("The road is 5 km long.", "The road is 5 kilometres long."),
    "bare day": ("The plant closed Monday.", "The plant closed on Monday."),
    "commas": ("The city moved 1,200 residents.", "The city moved 1200 residents."),
    "contraction": ("The drug does not work.", "The drug doesn't work."),
    "attribution": ("Police said that two men had fled.", "Two men had fled, police said."),
    "conjuncts": ("Ann bought bread and milk.", "Ann bought milk and bread."),
}

ENTAILED = {
    "apposition": ("Ann Lee is a surgeon.", "Ann Lee, a surgeon, won the prize."),
    "relative clause": ("A barge struck the bridge.", "The bridge, which a barge struck, is shut."),
    "detail": ("The storm flooded 400 homes.", "The storm flooded 400 homes on Tuesday."),
    "conjunct": ("The mayor resigned.", "The mayor resigned and left the city."),
    "honorific": ("Lee resigned on Monday.", "Mr. Lee resigned on Monday."),
    "modifier": ("The council bought a boat.", "The council bought a new boat."),
}


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize(
    "pair", [*DIFFERENT.values(), *NARROWER], ids=[*DIFFERENT, *(b for _, b in NARROWER)]
)
def test_sentences_that_differ_both_stay(pair, pipeline):
    for passages in (list(pair), list(reversed(pair))):
        assert list(standoff.dedupe(passages, pipeline=pipeline)) == passages


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("pair", SAME.values(), ids=SAME)
def test_of_two_sentences_that_say_the_same_the_earlier_stays(pair, pipeline):
    for first, second in (pair, reversed(pair)):
        assert list(standoff.dedupe([first, second], pipeline=pipeline)) == [first, ""]


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("pair", ENTAILED.values(), ids=ENTAILED)
def test_a_sentence_that_another_entails_goes(pair, pipeline):
    short, full = pair
    assert list(standoff.dedupe([short, full], pipeline=pipeline)) == ["", full]
    assert list(standoff.dedupe([full, short], pipeline=pipeline)) == [full, ""]


@pytest.mark.parametrize("kind", ["who did what", "number", "negation", "name", "opposite verb"])
def test_sentences_in_conflict_stay_at_any_caution(kind):
    assert not standoff.dedupe(DIFFERENT[kind], caution=0.01).removed


def test_synonyms_are_seen_through():
    passages = ["The firm hired a lawyer.", "An attorney was hired by the company."]
    assert list(standoff.dedupe(passages)) == [passages[0], ""]


@pytest.mark.parametrize(
    "passages",
    [
        ["Ann sued Bo in May.", "Ann sued Cy in June.", "Ann sued Bo in June."],
        ["A car hit a teacher.", "A young teacher won the prize.", "A car hit a young teacher."],
        ["Ann said wages fell.", "Bo said prices rose.", "Ann said prices rose."],
        ["South Sudan is at war.", "Sudan closed the border.", "South Sudan closed the border."],
        ["New York is big.", "Ann flew to York.", "Ann flew to New York."],
        ["Prices rose 5%.", "Prices rose in 2019.", "Prices rose 5% in 2019."],
    ],
)
def test_parts_of_different_events_do_not_cover_a_third(passages):
    assert standoff.dedupe(passages)[2] == passages[2]
