from pathlib import Path

import pytest

import standoff
from standoff import ClusterProcessor, Pipeline, Processor, StandoffError, annotator
from standoff.testing import apply, document


def test_state_belongs_in_an_underscored_attribute():
    class Loads(Processor):
        writes = ("A.n",)

        def setup(self):
            self._n = 7

        def process(self, doc):
            doc.add("A", 0, 1, n=self._n)

    assert apply(Loads, document("a"))["A"][0]["n"] == 7
    with pytest.raises(StandoffError, match=r"keep anything else in `self\._model`"):
        Loads().model = 1


@pytest.mark.filterwarnings("ignore:Field name")
def test_a_parameter_may_not_hide_a_method():
    with pytest.raises(StandoffError, match="rename the parameter"):

        class Hides(Processor):
            files: tuple[Path, ...] = ()


async def yields_async(doc):
    yield 0, 1


def yields(doc):
    yield 0, 1


@pytest.mark.parametrize("function", [yields_async, yields])
def test_a_body_that_would_never_run_is_refused(function):
    with pytest.raises(StandoffError, match="cannot"):
        annotator(writes="A")(function)
    with pytest.raises(StandoffError, match="cannot"):
        type("Idle", (ClusterProcessor,), {"process": function, "__module__": __name__})


def test_a_returned_result_is_never_silently_lost():
    with pytest.raises(AssertionError, match="returns a list"):
        apply(annotator(writes="A")(lambda doc: [(0, 1)]), document("a"))


def test_default_and_nested_paths_are_read_from_the_pipelines_folder(write):
    lists = [write(f"project/{name}.txt", "may") for name in "abcde"]
    write(
        "project/listed.py",
        """
        from dataclasses import dataclass
        from pathlib import Path
        from pydantic import BaseModel
        from standoff import Processor

        class Model(BaseModel):
            file: Path

        @dataclass(frozen=True)
        class Data:
            file: Path

        class Listed(Processor):
            writes = ("A",)
            one: Path = Path("a.txt")
            more: set[Path] = {Path("c.txt"), Path("b.txt")}
            nested: tuple[Model, Data] = Model(file="d.txt"), Data(Path("e.txt"))
        """,
    )
    (step,) = standoff.load(write("project/p.yaml", "steps: [{use: ./listed.py:Listed}]")).steps
    assert list(step.processor.files()) == [path.resolve() for path in lists]


def test_a_function_in_gatenlps_style_is_a_processor():
    @annotator(writes="A")
    def first(doc: "Document", size: "int" = 1, **kwargs):  # noqa: F821
        doc.add("A", 0, size)
        return doc

    assert apply(first(size="2"), document("abc"))["A"].texts() == ["ab"]


def test_a_function_of_a_cluster_needs_no_annotation():
    assert issubclass(annotator(writes="A")(lambda cluster: None), ClusterProcessor)


def test_a_bare_decorator_asks_for_layers():
    with pytest.raises(StandoffError, match="name its layers"):
        annotator(lambda doc: None)


def test_a_change_inside_the_metadata_fails_and_leaves_the_input_alone():
    tag = annotator(writes="A")(lambda doc: doc.metadata["tags"].append("new"))
    doc = document("A", metadata={"tags": ["old"]})
    with pytest.raises(StandoffError, match="it changes `metadata`"):
        Pipeline.of(tag)(doc)
    assert doc.metadata == {"tags": ["old"]}


def test_a_function_may_name_its_one_language_as_a_string():
    step = annotator(writes="A", languages="en")(lambda doc: None)
    assert "A" in Pipeline.of(step)("The cat is here.")
