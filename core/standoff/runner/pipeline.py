"""A pipeline that can be called on texts."""

from typing import overload

from standoff.errors import StandoffError
from standoff.io.inputs import read_inputs
from standoff.io.reading import ReadOptions
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.pipeline.definition import PipelineDefinition
from standoff.pipeline.origins import origin_of
from standoff.pipeline.step import Step
from standoff.processor.base import BaseProcessor
from standoff.runner.run import Run


class Pipeline(PipelineDefinition):
    """Call it on a text, document or cluster. It loads its models once, and is thread-safe."""

    @classmethod
    def of(
        cls, *members: "BaseProcessor | type[BaseProcessor] | Pipeline", name: str | None = None
    ) -> "Pipeline":
        """Join processors and whole pipelines, in order."""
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
            raise StandoffError("a pipeline takes one text, Document or Cluster; see standoff.run")
        run = Run(self, read_inputs([subject], ReadOptions()))
        done: list[Document | Cluster] = []
        done += run.clusters() if isinstance(subject, Cluster) else run.documents()
        run.report.raise_failures()
        return done[0]
