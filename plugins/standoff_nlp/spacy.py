"""Any spaCy pipeline, as a step."""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from standoff import Document, SetupError, explain, suggest
from standoff_nlp.model_step import Model, SpacyStep

CHARACTERS_AT_ONCE = 100_000
"""This bounds spaCy's memory, which grows with the text that it is given."""

LAYERS = ("Token", "Sentence", "Entity", "Span", "Doc")
TOKEN_FEATURES = ("norm", "lemma", "pos", "tag", "morph", "dep", "head")
SENTENCE_FINDERS = ("sentencizer", "senter")


class Component(BaseModel):
    """A component to add to the end of the pipeline."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    factory: str
    name: str | None = None
    config: dict[str, Any] = {}
    initialize: dict[str, Any] = {}


def _output_name(name: str) -> str:
    """Check a name such as `Entity.negex`, which may also be written `Entity._.negex`."""
    layer = name.partition(".")[0]
    if layer not in LAYERS:
        raise ValueError(f'"{name}" must start with {" or ".join(LAYERS)}.{suggest(layer, LAYERS)}')
    return name.replace("._.", ".")


def _module_or_file(name: Any) -> Any:
    return Path(name) if isinstance(name, str) and name.endswith(".py") else name


OutputName = Annotated[str, AfterValidator(_output_name)]
Module = Annotated[str | Path, BeforeValidator(_module_or_file)]


class Spacy(SpacyStep):
    """Run any spaCy pipeline, and store its entities, spans, categories and what `keep` names."""

    model: Model | None = None
    """A spaCy model. Without one, the pipeline starts with only a tokenizer."""

    language: str = "en"
    """The language of that tokenizer, when there is no model."""

    imports: tuple[Module, ...] = ()
    """Modules or Python files that register components, such as `negspacy.negation`."""

    disable: tuple[str, ...] = ()
    """Components of the model to leave out."""

    add: tuple[Component, ...] = ()
    """Components to add, each with its `factory`, and its `config` and `initialize` settings."""

    given: tuple[Literal["Token", "Sentence", "Entity"], ...] = ()
    """Stored layers to start from, instead of the bare text."""

    keep: tuple[OutputName, ...] = ()
    """More to store: `Sentence`, attributes such as `Token.pos`, extensions like `Entity.negex`."""

    drop: tuple[OutputName, ...] = ()
    """Output to leave out without a notice, named as in `keep`. `Token.*` is all of a layer's."""

    @property
    def reads(self) -> tuple[str, ...]:
        """The given layers, with the features that spaCy has a place for."""
        optional = [f"Token.{feature}?" for feature in self._given_features]
        return (*self.given, *optional, *["Entity.label?"] * ("Entity" in self.given))

    @property
    def writes(self) -> tuple[str, ...]:
        """Entities unless they are given, span groups, categories, and what is kept."""
        names = ["Entity.label", "Entity.id", "Entity.kb_id"] * ("Entity" not in self.given)
        names += ["Span.group", "Span.label", "Span.id", "Span.kb_id", "Span.score"]
        names += ["Category.label", "Category.score"]
        for layer, features in self._kept.items():
            names += [f"{layer}.{feature}" for feature in features] or [layer]
        return tuple(dict.fromkeys(names))

    @property
    def languages(self) -> tuple[str, ...]:
        """The language of the model or the tokenizer, unless it is multilingual."""
        return super().languages if self.model or self.language == "xx" else (self.language,)

    def fingerprint(self) -> Any:
        """Give the versions of spaCy, the model and the imported modules."""
        modules = {name: _version(name) for name in self.imports if isinstance(name, str)}
        return super().fingerprint() | modules

    def setup(self) -> None:
        """Build the pipeline."""
        self._nlp  # noqa: B018

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Run the pipeline. A long text goes in pieces, and its categories are their mean."""
        from standoff_nlp.engines import exclusively
        from standoff_nlp.spacy_input import pieces, spacy_doc
        from standoff_nlp.spacy_output import Output, produced

        outputs = [Output(doc, self.given, self._kept) for doc in docs]
        parts = [
            (doc, output, start, end)
            for doc, output in zip(docs, outputs, strict=True)
            for start, end in pieces(doc, CHARACTERS_AT_ONCE, self.given)
        ]
        at_once = max(1, CHARACTERS_AT_ONCE // max(1, *(end - start for *_, start, end in parts)))
        found: set[str] = set()
        with exclusively():
            inputs = (
                spacy_doc(self._nlp, doc, start, end, self.given, self._given_features)
                for doc, _, start, end in parts
            )
            results = self._nlp.pipe(inputs, batch_size=at_once)
            for (_, output, start, end), result in zip(parts, results, strict=True):
                found |= produced(result)
                output.add(result, start, end)
        for output in outputs:
            output.finish()
        self._report_dropped(found)

    @cached_property
    def _kept(self) -> dict[str, list[str]]:
        """The features to keep of each layer. A component that finds sentences implies them."""
        finds_sentences = any(component.factory in SENTENCE_FINDERS for component in self.add)
        implied = ["Sentence"] * (finds_sentences and "Sentence" not in self.drop)
        kept: dict[str, list[str]] = {}
        for name in (*implied, *self.keep):
            layer, _, feature = name.partition(".")
            if name not in self.given:
                kept.setdefault(layer, []).extend(filter(None, [feature]))
        return kept

    @cached_property
    def _given_features(self) -> list[str]:
        """The stored features of tokens that spaCy starts from: all that it is not to write."""
        listed = TOKEN_FEATURES if "Token" in self.given else ()
        return [feature for feature in listed if feature not in self._kept.get("Token", ())]

    @cached_property
    def _reported(self) -> set[str]:
        """The output that needs no notice, or has had one."""
        stored = [*self.reads, *self.writes]
        return {name.removesuffix("?") for name in stored} | self._kept.keys()

    def _report_dropped(self, found: set[str]) -> None:
        unheard = found - self._reported
        self._reported.update(found)
        if names := [n for n in sorted(unheard) if not any(fnmatchcase(n, d) for d in self.drop)]:
            logging.getLogger("standoff").warning(
                "The spaCy pipeline also gives %s, which the `spacy` step does not store. List each"
                " under `keep`, or under `drop` to silence this.",
                ", ".join(names),
            )

    @cached_property
    def _nlp(self) -> Any:
        from standoff_nlp.spacy_output import check_names
        from standoff_nlp.stock import load

        for module in self.imports:
            _import(module)
        nlp = load(self._saved or self.language)
        try:
            for name in self.disable:
                nlp.disable_pipe(name)
            for component in self.add:
                _add(nlp, component)
        except (ValueError, TypeError, AttributeError) as error:
            raise SetupError(f"spaCy cannot build the pipeline: {explain(error)}") from error
        if not nlp.pipe_names:
            raise SetupError("The spaCy pipeline has no components. Set `model` or `add`.")
        check_names(self._kept)
        return nlp


def _add(nlp: Any, component: Component) -> None:
    if not nlp.has_factory(component.factory):
        raise SetupError(
            f'spaCy has no component "{component.factory}".'
            f"{suggest(component.factory, nlp.factory_names)} If a package or a file of yours"
            " registers it, list that module under `imports`."
        )
    pipe = nlp.add_pipe(component.factory, component.name, config=component.config)
    if component.initialize:
        pipe.initialize(list, nlp=nlp, **component.initialize)


def _import(module: str | Path) -> None:
    from spacy.util import import_file

    try:
        if isinstance(module, Path):
            import_file(f"standoff_spacy_{module.stem}", module)
        else:
            import_module(module)
    except Exception as error:  # the module is the user's, and may raise anything
        raise SetupError(f"cannot import {module}: {explain(error)}") from error


def _version(module: str) -> str | None:
    """Give the version of a module's distribution, or else a digest of its first file."""
    package = module.partition(".")[0]
    with suppress(PackageNotFoundError, ValueError):
        return version(package)
    found = find_spec(package) if package.isidentifier() else None
    if found is None or not found.has_location or not found.origin:
        return None
    return hashlib.sha256(Path(found.origin).read_bytes()).hexdigest()
