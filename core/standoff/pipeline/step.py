"""A processor in its place in a pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Any

from pydantic import SecretStr
from pydantic_core import to_jsonable_python

from standoff.digests import digest, files_digest
from standoff.errors import SetupError, StandoffError, explain
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.scope import Features, Scope, by_layer
from standoff.pipeline.conditions import Condition
from standoff.pipeline.origins import Origin
from standoff.processor import BaseProcessor, Processor


@dataclass(eq=False)
class Step:
    """A configured processor, the names of its layers, and the conditions under which it runs."""

    name: str
    processor: BaseProcessor
    origin: Origin
    renames: Mapping[str, str] = field(default_factory=dict)
    conditions: frozenset[Condition] = frozenset()
    place: str = ""
    """The file and line that declare it."""

    def __post_init__(self) -> None:
        for declared in (self.processor.reads, self.processor.writes):
            if isinstance(declared, str):
                raise StandoffError(f'`reads` and `writes` are tuples: write ("{declared}",)')
        reads, writes = self.processor.reads, self.processor.writes
        used = by_layer([*reads, *writes], {})
        self.renames = {old: new for old, new in self.renames.items() if old in used and old != new}
        self.scope = Scope(
            by_layer(reads, self.renames), by_layer(writes, self.renames), self.renames
        )
        self.required: Features = by_layer((r for r in reads if r[-1:] != "?"), self.renames)
        self.languages = tuple(self.processor.languages)
        self.identity = self._identity()
        """A digest of all but the input that its output depends on."""
        self._lock, self._ready = Lock(), False

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """Its parameters as JSON, without secrets."""
        return dict(to_jsonable_python(self.processor.model_dump(), fallback=repr))

    def applies(self, subject: Document | Cluster, cluster: Cluster | None = None) -> bool:
        """Test its conditions. A step for documents applies to a cluster if it does to a member."""
        if isinstance(subject, Cluster) and isinstance(self.processor, Processor):
            return any(self.applies(doc, subject) for doc in subject)
        return all(condition.holds(subject, cluster) for condition in self.conditions)

    def set_up(self) -> None:
        """Let the processor load what it needs, once."""
        with self._lock:
            try:
                if not self._ready:
                    self.processor.setup()
            except (Exception, SystemExit) as error:
                cause = self.without_secrets(explain(error))
                raise SetupError(f'step "{self.name}" could not start: {cause}') from None
            self._ready = True

    def without_secrets(self, message: str) -> str:
        """Blank out the value of each secret parameter."""
        for _, value in self.processor:
            if isinstance(value, SecretStr) and value.get_secret_value():
                message = message.replace(value.get_secret_value(), "***")
        return message

    def _identity(self) -> str:
        origin, processor = self.origin, self.processor
        code = origin.name, origin.version, origin.code
        given = processor.model_dump(), files_digest(processor.files()), processor.fingerprint()
        return digest([code, given, self.renames])
