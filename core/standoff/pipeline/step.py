"""A processor in its place in a pipeline."""

import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Any
from urllib.parse import quote, quote_plus

from pydantic import SecretStr
from pydantic_core import to_jsonable_python

from standoff.errors import SetupError, StandoffError, explain
from standoff.io.digests import digest, files_digest
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.scope import Features, Scope, by_layer
from standoff.pipeline.conditions import SUPPORTED, Condition
from standoff.pipeline.origins import Origin, last_line
from standoff.processor.base import BaseProcessor, Processor, operational_parameters

EDITED = "one of its files has changed since the pipeline was loaded. Load it again."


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
        for name in ("reads", "writes", "languages", "operational"):
            if isinstance(declared := getattr(self.processor, name), str):
                raise StandoffError(f'`{name}` needs a comma after each name: ("{declared}",)')
        reads, writes = self.processor.reads, self.processor.writes
        used = by_layer([*reads, *writes], {})
        self.renames = {old: new for old, new in self.renames.items() if old in used and old != new}
        self.scope = Scope(
            by_layer(reads, self.renames), by_layer(writes, self.renames), self.renames
        )
        self.required: Features = by_layer((r for r in reads if r[-1:] != "?"), self.renames)
        """What it reads, without the optional reads."""
        self.languages = tuple(self.processor.languages)
        self.only_if_supported = SUPPORTED in self.conditions
        """Whether it has `when: {language: supported}`, which stands for its own `languages`."""
        if self.only_if_supported:
            own = [Condition("language", frozenset(self.languages))] if self.languages else []
            self.conditions = self.conditions.difference([SUPPORTED]).union(own)
        self.files_digest = files_digest(self.processor.files())
        self.identity = self.identity_without(operational_parameters(self.processor))
        """A digest of everything that its output depends on, except its input."""
        self._lock, self._ready = Lock(), False

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """Its parameters as JSON, without secrets."""
        return dict(to_jsonable_python(_sets_sorted(self.processor.model_dump()), fallback=repr))

    def applies(self, subject: Document | Cluster, cluster: Cluster | None = None) -> bool:
        """Test its conditions. A step for documents applies to a cluster if it does to a member."""
        if isinstance(subject, Cluster) and isinstance(self.processor, Processor):
            return any(self.applies(doc, subject) for doc in subject)
        return all(condition.holds(subject, cluster) for condition in self.conditions)

    def check_files(self) -> None:
        """Refuse to run if a file has changed, since results would be keyed by its old content."""
        if files_digest(self.processor.files()) != self.files_digest:
            raise SetupError(f'step "{self.name}": {EDITED}')

    def set_up(self) -> None:
        """Let the processor load what it needs, once."""
        with self._lock:
            if self._ready:
                return
            self.check_files()
            try:
                self.processor.setup()
            except (Exception, SystemExit) as error:
                cause = self.explained(error)
                raise SetupError(f'step "{self.name}" could not start: {cause}') from None
            self._ready = True

    def explained(self, error: BaseException) -> str:
        """Explain an error, with the last line of the processor's file that it passed through."""
        file = getattr(sys.modules.get(type(self.processor).__module__), "__file__", None)
        is_plain = self.origin.built_in and isinstance(error, StandoffError)
        return self.without_secrets(explain(error)) + ("" if is_plain else last_line(error, file))

    def without_secrets(self, message: str) -> str:
        """Blank out each secret parameter in a message, even if escaped for a `repr` or a URL."""
        for _, value in self.processor:
            if isinstance(value, SecretStr) and (secret := value.get_secret_value().strip()):
                for spelt in (repr(secret)[1:-1], quote(secret), quote_plus(secret), secret):
                    message = message.replace(spelt, "***")
        return message

    def identity_without(self, parameters: Collection[str]) -> str:
        """Return a digest of its code, files, model, renames and all parameters but some."""
        origin, processor = self.origin, self.processor
        code = origin.name, origin.version, origin.code
        if processor.expensive and origin.built_in:  # an upgrade of Standoff must cost nothing
            code = origin.name, processor.version or "", ""
        # In order, since a step may try the keys of a mapping in turn.
        given = digest(processor.model_dump(exclude=set(parameters)), ordered=True)
        return digest([code, given, self.files_digest, processor.fingerprint(), self.renames])


def _sets_sorted(value: Any) -> Any:
    """Copy a parameter. The order of a set differs from one process to the next."""
    if isinstance(value, dict):
        return {key: _sets_sorted(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return list(map(_sets_sorted, value)) if isinstance(value, list | tuple) else value
