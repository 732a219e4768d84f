"""A pipeline that can be called on texts."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from standoff.errors import Failure, StandoffError
from standoff.io.inputs import read_inputs
from standoff.io.reading import ReadOptions
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.quoted_mail import text_document
from standoff.pipeline.definition import PipelineDefinition
from standoff.pipeline.origins import origin_of
from standoff.pipeline.step import Step
from standoff.processor.base import BaseProcessor
from standoff.runner.options import RunOptions
from standoff.runner.run import Run

if TYPE_CHECKING:
    from standoff.runner.packed_steps import PackedSteps

Texts: TypeAlias = Iterable[str | Document] | Mapping[Any, str | Document]


class Pipeline(PipelineDefinition):
    """Steps that annotate a text, document or cluster when called. `standoff.load` gives one.

    It loads its models once, at first use. Threads may share it, and it can be pickled.

        annotate = standoff.load("annotate")
        doc = annotate("Ann left Oslo.")
        docs = annotate.pipe(["Ann left.", "Bo came."])
    """

    @classmethod
    def of(
        cls, *members: "BaseProcessor | type[BaseProcessor] | Pipeline", name: str | None = None
    ) -> "Pipeline":
        """Join processors and pipelines, in order: `Pipeline.of(load("annotate"), hedges)`."""
        steps: list[Step] = []
        for given in members:
            is_class = isinstance(given, type) and issubclass(given, BaseProcessor)
            member = given() if isinstance(given, type) and is_class else given
            if isinstance(member, Pipeline):
                steps += member.steps
            elif isinstance(member, BaseProcessor):
                origin = origin_of(type(member))
                uses = sum(step.origin is origin for step in steps)
                steps.append(Step(origin.name + f"-{uses + 1}" * bool(uses), member, origin))
            else:
                raise StandoffError(f"{member!r} is no processor, and no result of `standoff.load`")
        return cls(steps, name or "+".join(step.name for step in steps))

    def __repr__(self) -> str:
        return f"<Pipeline {self.name}: {', '.join(step.name for step in self.steps)}>"

    @overload
    def __call__(self, subject: str | Document) -> Document: ...
    @overload
    def __call__(self, subject: Cluster) -> Cluster: ...
    def __call__(self, subject: str | Document | Cluster) -> Document | Cluster:
        """Return an annotated copy. Nothing is stored, and no worker starts."""
        if not isinstance(subject, str | Document | Cluster):
            raise StandoffError(
                "a pipeline takes one text, Document or Cluster; for more, use `pipe`"
            )
        run = Run(self, read_inputs([subject], ReadOptions()))
        done: list[Document | Cluster] = []
        done += run.clusters() if isinstance(subject, Cluster) else run.documents()
        run.report.raise_failures()
        return done[0]

    def pipe(self, texts: Texts, *, workers: int | None = 0) -> Iterator[Document]:
        """Yield an annotated document for each text or document, lazily and in order.

        The inputs go through the steps in batches, and nothing is stored. A mapping or a pandas
        Series gives its keys as ids; other texts are numbered from 1. With cluster steps, all the
        inputs make one cluster. If some fail, an error names them after the rest have been yielded.

            for doc in standoff.load("annotate").pipe({"a": "Ann left.", "b": "Bo came."}):
                print(doc.id, doc["Entity"].texts())
        """
        if isinstance(texts, Path):
            raise StandoffError("`pipe` takes texts. For files, give it `standoff.read(path)`")
        if isinstance(texts, str | Document) or hasattr(texts, "columns"):
            raise StandoffError("`pipe` takes several texts, such as a list or a table's column")
        return self._piped(texts, RunOptions(workers))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle how to make the steps, and no model. Secrets come from the environment again."""
        from standoff.runner.packed_steps import PackedSteps

        packed = PackedSteps.of(self.steps, with_files=False, with_secrets=False)
        return _unpickled, (packed, self.name, self.description, self.home)

    def _piped(self, texts: Texts, options: RunOptions) -> Iterator[Document]:
        run = Run(self, _documents(texts), options=options)
        yield from run.documents()
        run.report.raise_failures()


def _documents(texts: Texts) -> Iterator[Document | Failure]:
    """Give each input an id and a source of its own, even if it repeats an earlier one."""
    pairs = texts.items() if hasattr(texts, "items") else zip(repeat(None), texts)
    for place, (key, given) in enumerate(pairs, 1):
        own_id = given.id if isinstance(given, Document) else ""
        id = own_id or str(place) if key is None else str(key)
        if not isinstance(given, str | Document):
            yield Failure("", f"it is a {type(given).__name__}, not a text{_advice(given)}", id)
            continue
        doc = text_document(given) if isinstance(given, str) else given.view()
        doc.id, doc.source = id, doc.source or f"text:{place}"
        yield doc


def _advice(given: object) -> str:
    is_missing = given is None or isinstance(given, float)
    return ". In pandas, leave out missing values with .dropna()" if is_missing else ""


def _unpickled(packed: "PackedSteps", name: str, description: str, home: str) -> Pipeline:
    return Pipeline(packed.unpack(), name, description, home)
