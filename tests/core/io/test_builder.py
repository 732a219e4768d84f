import pytest

from standoff import Coded, StandoffError
from standoff.io import DocumentBuilder, Rows
from standoff.model import Ref


def test_references_and_fragments_hold_in_any_order_and_in_utf16():
    builder = DocumentBuilder()
    shut = builder.add_fragments("Source/Word", [(7, 11), (15, 19)])
    ann = builder.add("Source/Word", 3, 6, did=[shut])
    builder.features(shut)["by"] = ann
    builder.add_record("Source/Story", parts={"first": ann})
    doc = builder.build("🚀 Ann shut it down", utf16=True)
    ann, shut = doc["Source/Word"]
    assert (ann["did"][0].text, shut["by"].text) == ("shut down", "Ann")
    assert doc.records("Source/Story")[0]["parts"]["first"] == ann


@pytest.mark.parametrize(
    ("end", "value", "cause"),
    [
        (9, 1, "0-9 is no span"),
        (1, float("nan"), "not a JSON number"),
        (1, Ref("Source/Other", 0), "does not exist"),
        (1, {1, 2}, "not JSON"),
    ],
)
def test_what_a_document_cannot_hold_is_refused(end, value, cause):
    builder = DocumentBuilder()
    builder.add("Source/Word", 0, end, value=value)
    with pytest.raises(StandoffError, match=cause):
        builder.build("Go")


def test_a_coded_column_stays_coded_and_its_values_are_checked():
    def built(vocabulary):
        rows = Rows([0, 1, 2], [1, 2, 3], columns={"kind": Coded([1, 0, 1], vocabulary)})
        return DocumentBuilder({"Source/Letter": rows}).build("abc")["Source/Letter"]

    assert built([None, "\ud83d"]).columns["kind"].coded().vocabulary == (None, "\ufffd")
    with pytest.raises(StandoffError, match="not JSON"):
        built([None, object()])
