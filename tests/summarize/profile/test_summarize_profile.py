import pytest

import standoff
from standoff import Cluster, Document, StandoffError, Summary

REPORTS = {
    "2031-01-05": "OSLO (AP) -- Lee opened the glacier station on Monday with Ann Lee's old team. "
    "Snow fell all day. She said so twice.",
    "2031-02-01": "Ann Lee, a Norwegian physicist, won the Polar Prize in 2030 for glacier radar. "
    "Tickets sold out.",
    "2031-03-09": "Ann Lee is an expert on glacier radar. Lee parked her bicycle by the bakery.",
}


def profile(pipeline="summarize-profile", words=100, **settings):
    docs = [Document(text, id=date, metadata={"date": date}) for date, text in REPORTS.items()]
    settings = {
        name.replace("__", ".").replace("_", "-"): value for name, value in settings.items()
    }
    cluster = Cluster(docs, metadata={"person": "Ann Lee", "words": words})
    return standoff.load(pipeline, settings=settings)(cluster)


def lines(cluster):
    return Summary.of(cluster, "", {}).text.splitlines()


def terms(cluster):
    return {record["term"] for record in cluster.records("ProfileTerm")}


def test_a_profile_opens_by_saying_who_the_person_is_and_goes_on_by_date():
    assert lines(profile()) == [
        "Ann Lee, a Norwegian physicist, won the Polar Prize in 2030 for glacier radar.",
        "Lee opened the glacier station on Monday with Ann Lee's old team.",
        "Ann Lee is an expert on glacier radar.",
    ]


@pytest.mark.parametrize(
    ("pipeline", "instance"), [("summarize-profile", 3), ("summarize-profile-generic", 0)]
)
def test_the_score_is_the_papers_sentscore(pipeline, instance):
    chosen = [record["sentence"] for record in profile(pipeline).records("Summary")]
    assert len(chosen) > 1
    for each in chosen:
        profiles = instance * each["instance_score"] + 2 * each["general_score"]
        assert each["score"] == pytest.approx(each["coref_score"] * (1 + profiles))


def test_the_simple_configuration_is_the_centroid_summariser():
    assert lines(profile("summarize-profile-simple")) == lines(profile("summarize-centroid"))


def test_terms_are_mined_from_the_defining_sentences_of_the_cluster():
    assert terms(profile()) == {"glacier", "radar"}


def test_given_terms_steer_the_choice():
    cluster = profile(words=8, instance_profile__terms=["bicycles", "bakery"])
    assert lines(cluster) == ["Lee parked her bicycle by the bakery."]


def test_a_background_corpus_gives_terms_about_the_person_and_not_a_namesake(tmp_path):
    (tmp_path / "a.txt").write_text("Ann Lee is a cyclist. Lee, who owns a bakery, is a cyclist.")
    (tmp_path / "b.txt").write_text("Tom Lee is a plumber. Lee, who likes golf, is a plumber.")
    assert terms(profile(instance_profile__corpus=tmp_path)) == {"cyclist"}


def test_a_background_corpus_without_the_person_gets_a_notice(tmp_path):
    (tmp_path / "a.txt").write_text("The ferry leaves at noon.")
    assert profile(instance_profile__corpus=tmp_path).notices == [
        f'Nothing in {tmp_path.name} says who "Ann Lee" is.'
    ]


def test_a_corpus_and_terms_together_are_refused(tmp_path):
    with pytest.raises(StandoffError, match="not both"):
        profile(instance_profile__corpus=tmp_path, instance_profile__terms=["radar"])
