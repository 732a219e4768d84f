from standoff import Cluster, Document
from standoff.testing import apply, check_processor, document
from standoff_extract.names.name_linker import NameLinker

OSLO = [("Oslo", "GPE"), ("Bergen", "GPE"), ("Norway", "GPE"), ("Nordic", "NORP")]
LIMA = [("Lima", "GPE"), ("Cusco", "GPE"), ("Peru", "GPE"), ("Andean", "NORP")]


def identities(label, *documents):
    """Give the identity of each document's first name. A list holds it and then its context."""
    docs = []
    for each in documents:
        first, *context = [each] if isinstance(each, str) else each
        marks = [(name, {"label": kind}) for name, kind in [(first, label), *context]]
        docs.append(document("; ".join(name for name, _ in marks), Entity=marks))
    return [doc["Entity"][0]["identity"] for doc in apply(NameLinker(), Cluster(docs))]


def test_the_forms_of_a_name_get_the_fullest():
    names = ["Bob Lund", "Robert J. Lund", "R. Lund", "ROBERT LUND's"]
    assert identities("PERSON", *names) == ["robert-j-lund"] * 4


def test_people_with_one_surname_stay_apart():
    names = ["Ann Lee", "Tom Lee", "John A. Lee", "John B. Lee", "John Lee", "J. Lee", "Lee"]
    assert len(set(identities("PERSON", *names))) == len(names)


def test_a_junior_is_apart_from_a_senior():
    assert len(set(identities("PERSON", "Tom Berg Jr.", "Tom Berg Sr."))) == 2
    assert len(set(identities("PERSON", "Tom Berg Jr.", "Tom Berg"))) == 1


def test_a_lone_surname_goes_to_the_person_whose_documents_it_resembles():
    found = identities("PERSON", ["Ann Lee", *OSLO], ["Tom Lee", *LIMA], ["Lee", *LIMA], "Lee")
    assert found == ["ann-lee", "tom-lee", "tom-lee", "lee"]


def test_a_title_keeps_a_surname_from_the_other_gender():
    found = identities("PERSON", ["Ann Lee", *OSLO], ["Mr. Lee", *OSLO])
    assert found[0] != found[1]


def test_a_firm_is_known_with_or_without_its_legal_form():
    assert identities("ORG", "Acme Corp.", "the Acme Corporation", "Acme") == ["acme-corp"] * 3
    assert len(set(identities("ORG", "Acme Ltd", "Acme GmbH", "Acme"))) == 3


def test_an_acronym_in_brackets_is_no_part_of_the_name():
    names = ["the Coastal Roads Agency (CRA", "Coastal Roads Agency"]
    assert identities("ORG", *names) == ["coastal-roads-agency"] * 2
    assert len(set(identities("ORG", "Acme (UK)", "Acme (US)"))) == 2


def test_an_acronym_needs_shared_context():
    found = identities("ORG", ["Coastal Roads Agency", *OSLO], ["CRA", *OSLO], ["CRA", *LIMA])
    assert found == ["coastal-roads-agency", "coastal-roads-agency", "cra"]


def test_a_generic_name_is_one_body_only_in_one_setting():
    ministry = "the Foreign Ministry"
    found = identities("ORG", [ministry, *OSLO], [ministry, *LIMA], [ministry, *OSLO])
    assert found == ["foreign-ministry", "foreign-ministry.2", "foreign-ministry"]


def test_mentions_and_records_carry_the_identity(extract):
    texts = ["Robert J. Lund runs the port.", "Bob Lund resigned on Monday. He was tired."]
    cluster = extract(Cluster(Document(text, id=str(n)) for n, text in enumerate(texts)))
    assert {(m.text, m["name"]) for m in cluster.documents[1]["Mention"]} == {
        ("Bob Lund", "Robert J. Lund"),
        ("He", "Robert J. Lund"),
    }
    assert [record.features for record in cluster.records("Identity")] == [
        {"identity": "robert-j-lund", "name": "Robert J. Lund", "label": "PERSON", "documents": 2}
    ]


def test_it_keeps_the_contract():
    check_processor(NameLinker(), ["Ann Lee left Acme Corp."])
