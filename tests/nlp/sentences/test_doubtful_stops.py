from standoff_nlp import split_sentences
from standoff_nlp.sentences import doubtful_stops
from standoff_nlp.sentences.conventions import conventions
from standoff_nlp.sentences.stops import judged_stops
from standoff_text import Network

# Invented, and not among the examples that the network is fitted on. A bar starts a sentence.
UNSEEN = """\
See Hale v. Orr, 12 Mass. App. Ct. 301, 304 (1981). |Id. at 305. |The rule is narrow.
The duty is in Tex. Health & Safety Code Ann. § 12 and in Ohio Rev. Code Ann. § 4. |Both apply.
It rests on 42 U. S. C. §1983. |Pp. 4–9. |Cf. Lund v. Ames, 3 F. Supp. 2d 77 (S.D.N.Y. 1998).
The appeal by Northwind Mfg. Co. failed. |Costs follow. |See N.Y. Gen. Bus. Law § 349.
It was reported in Eur. Respir. J. 14, 22 and in Br. J. Haematol. 9, 101. |Few cite it.
Mice lacking kinase C. |Survival was poor. |We then raised it to 40 °C. |Growth stopped.
Apply the cream t.i.d. |Review in one month. |Seen by L. Moreau, M.D. |No change.
The trial by Ito et al. (2015) was small. |Ito et al. later withdrew it. |It had n = 9.
The U.S. Coast Guard arrived at 4 a.m. Sunday. |Nobody was hurt. |They sailed to the U.S.
He met Mary J. Olsen and the writer E. Lindgren at Harbor Inc. |The talks failed.
She has type A. |Donors are few. |It costs $4. |Tickets sell fast. |Call Al. |He knows.
It rained... |We stayed in. |The score was 3. |Fans left early. |It was on TV. |Millions watched.
""".splitlines()


def test_the_network_finds_nine_in_ten_sentences_of_unseen_text():
    right = wanted = 0
    for marked in UNSEEN:
        text, expected = marked.replace("|", ""), [part.strip() for part in marked.split("|")]
        right += sum(text[start:end] in expected for start, end in split_sentences(text))
        wanted += len(expected)
    assert right / wanted >= 0.9


def test_the_weights_were_fitted_to_todays_features():
    english = conventions("en")
    stop, _ = next(judged_stops("See Fed. Rules", english))
    computed = doubtful_stops.features(stop, english)
    assert Network.load(doubtful_stops.WEIGHTS).features == list(computed)
