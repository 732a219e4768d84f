"""The step that stands for each of GATE's processing resources."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby
from pathlib import Path
from typing import Any

from standoff import StandoffError, counted
from standoff_gate.convert.application import Resource, Url
from standoff_gate.convert.locations import Locations
from standoff_gate.jape.layers import amended_layers
from standoff_gate.jape.translation import STANDARD_LAYERS, Grammar, JavaAction

ANNIE = "creole://annie/resources/"
TRANSDUCERS = ("Transducer", "ANNIETransducer")
OUTPUT_SETS = ("outputASName", "annotationSetName")


@dataclass
class Mapped:
    """What became of some processing resources: steps, if any, and what the user should know."""

    names: list[str]
    steps: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_lost: bool = False
    """Whether the resources did something that no step does."""
    java: list[JavaAction] = field(default_factory=list)


class Conversion:
    """Maps GATE's resources to steps, in order.

    GATE changes annotations in place, where a step writes a new layer. So this tracks which layer
    holds the latest state of each type, and renames it for the steps that follow.
    """

    def __init__(self, resources: Sequence[Resource], locations: Locations) -> None:
        self._locations = locations
        self._stored: dict[str, str] = {}
        """For each type that a step has written, the layer that holds its latest state."""
        self._conditions: dict[str, Mapping[str, str]] = {}
        """For each layer, the metadata that a document needs in order to have it."""
        self._taken: set[str] = set()
        self._sets: dict[str, None] = {}
        """The annotation sets that steps have written to. The default set is the empty name."""
        self._is_reset = False
        self.mapped = [self._map(list(run)) for _, run in groupby(resources, _run_key)]

    def _map(self, run: Sequence[Resource]) -> Mapped:
        first, mapped = run[0], Mapped([resource.name for resource in run])
        mappers: dict[str, Callable[[Resource, Mapped], None]] = {
            "AnnotationDeletePR": self._reset,
            "DefaultTokeniser": self._tokeniser,
            "SimpleTokeniser": self._tokeniser,
            "DefaultGazetteer": self._gazetteer,
            "HashGazetteer": self._gazetteer,
            "SentenceSplitter": self._splitter,
            "RegexSentenceSplitter": self._splitter,
            "POSTagger": self._tagger,
        }
        earlier = dict(self._stored)
        if first.is_off:
            mapped.notes.append("It is switched off in the application.")
        elif _is_transducer(first):
            self._transducers(run, mapped)
        elif first.java_class.startswith(("gate.", "com.ontotext.")) and _kind(first) in mappers:
            mappers[_kind(first)](first, mapped)
        else:
            mapped.is_lost = True
            mapped.notes.append(f"No step does the work of {first.java_class}.")
        for step in mapped.steps if first.when else ():
            step["when"] = dict(first.when)
        for kind, layer in self._stored.items():
            if layer != earlier.get(kind):
                mapped.steps += self._elsewhere(earlier.get(kind), layer, first.when)
        for step in mapped.steps:
            if (name := self._fresh(step["use"], "-")) != step["use"]:
                step["name"] = name
        if mapped.steps:
            self._note_sets(first, mapped)
        return mapped

    def _elsewhere(
        self, earlier: str | None, layer: str, when: Mapping[str, str]
    ) -> Iterator[dict[str, Any]]:
        """Yield steps that copy a type's `earlier` state to its new `layer` where `when` fails.

        Later steps read the new layer, also in the documents that a conditional resource skips.
        """
        needed = self._conditions[earlier] if earlier else when
        self._conditions[layer] = {key: when[key] for key in when if needed.get(key) == when[key]}
        passed = dict(self._conditions[layer])
        for key in [key for key in when if key not in passed]:
            copy = {"layers": [{"layer": earlier, "optional": True}], "into": layer}
            yield {"use": "merge", "with": copy, "when": passed | {key: {"not": when[key]}}}
            passed[key] = when[key]

    def _reset(self, resource: Resource, mapped: Mapped) -> None:
        is_partial = any(
            resource.parameters.get(key) for key in ("annotationTypes", "setsToRemove")
        )
        if self._stored or is_partial:
            mapped.is_lost = True
            mapped.notes.append("No step deletes annotations, so later steps still see these.")
        else:
            self._is_reset = "" not in (resource.parameters.get("setsToKeep") or ())
            mapped.notes.append("No step is needed, since every run starts from the text.")

    def _tokeniser(self, resource: Resource, mapped: Mapped) -> None:
        parameters: dict[str, Any] = {}
        if _kind(resource) == "SimpleTokeniser":
            parameters["english"] = False
        standard = ("DefaultTokeniser.rules", "AlternateTokeniser.rules", "postprocess.jape")
        for url in (value for value in resource.parameters.values() if isinstance(value, Url)):
            if url.text.endswith(standard[1]):
                parameters["split_hyphens"] = True
            if not url.text.endswith(standard) or url.text.startswith(("$relpath$", "file:")):
                mapped.notes.append(f"{url.text} is not read: the tokens are GATE's standard ones.")
        self._add(mapped, "gate-tokenizer", parameters, writes=["Token", "SpaceToken"])

    def _splitter(self, _: Resource, mapped: Mapped) -> None:
        mapped.notes.append("It follows Standoff's rules, and not GATE's lists or grammar.")
        self._add(mapped, "gate-splitter", {}, ["Token"], ["Sentence", "Split"])

    def _tagger(self, _: Resource, mapped: Mapped) -> None:
        mapped.notes.append("The tags come from a spaCy model, so some differ from GATE's.")
        self._add(mapped, "gate-tagger", {}, ["Token"])

    def _gazetteer(self, resource: Resource, mapped: Mapped) -> None:
        given = resource.parameters
        lists = self._file(given.get("listsURL") or Url(ANNIE + "gazetteer/lists.def"), mapped)
        parameters: dict[str, Any] = {"lists": self._locations.written(lists), "boundaries": "gate"}
        for theirs, ours, value in (
            ("caseSensitive", "ignore_case", True),
            ("wholeWordsOnly", "whole_words", False),
            ("longestMatchOnly", "overlaps", "all"),
        ):
            if given.get(theirs) is False:
                parameters[ours] = value
        if (separator := given.get("gazetteerFeatureSeparator", ":")) != ":":
            parameters["separator"] = (separator or "\t").replace("\\t", "\t")
        if not _is_utf8(encoding := given.get("encoding")):
            mapped.notes.append(f"Its lists are in {encoding}. Save them as UTF-8.")
        earlier = self._stored.get("Lookup")
        self._add(mapped, "gazetteer", parameters, writes=["Lookup"])
        if earlier:
            both = {
                "layers": [{"layer": earlier, "optional": True}, self._stored["Lookup"]],
                "into": self._fresh("AmendedLookup"),
            }
            mapped.steps.append({"use": "merge", "with": both})
            self._stored["Lookup"] = str(both["into"])

    def _transducers(self, run: Sequence[Resource], mapped: Mapped) -> None:
        given, default = run[0].parameters, Url(ANNIE + "NE/main.jape")
        paths = [self._file(one.parameters.get("grammarURL") or default, mapped) for one in run]
        written = list(map(self._locations.written, paths))
        parameters: dict[str, Any] = {"grammar": written if len(written) > 1 else written[0]}
        if not _is_utf8(given.get("encoding")):
            parameters["encoding"] = given["encoding"]
        if source := given.get("inputASName"):
            parameters["input_set"] = source
        elif self._is_reset:
            parameters["input_set"] = None
        for key in ("ontology", "operators", "annotationAccessors"):
            if any(resource.parameters.get(key) for resource in run):
                mapped.notes.append(f"Its `{key}` is not used.")
        grammar = self._grammar(paths, parameters.get("encoding"), mapped)
        if grammar is None:
            self._add(mapped, "jape", parameters)
            return
        others = [layer for layer in self._stored if layer not in STANDARD_LAYERS]
        if others and grammar.has_open_phase:
            parameters["layers"] = others
            grammar = Grammar(paths, parameters.get("encoding"), others=others)
        copied = [
            one for one in grammar.changed if one in {*self._stored, *amended_layers(grammar)}
        ]
        amends = {layer: self._fresh(f"Amended{layer}") for layer in copied}
        if amends:
            parameters["amends"] = amends
        made = [layer for layer in grammar.changed if layer not in amends]
        self._add(mapped, "jape", parameters, [*grammar.read, *amends], made)
        if shown := [f"{layer} as {amends[layer]}" for layer in amends if layer in self._stored]:
            mapped.notes.append(f"It changes earlier layers, and stores {', '.join(shown)}.")
        self._stored |= amends

    def _grammar(self, paths: list[Path], encoding: str | None, mapped: Mapped) -> Grammar | None:
        if not all(path.is_file() for path in paths):
            return None
        try:
            grammar = Grammar(paths, encoding)
        except StandoffError as error:
            mapped.notes += ["Its grammar cannot be used as it is:", *str(error).splitlines()]
            return None
        mapped.java, rules = grammar.untranslated, len(grammar.rules)
        waiting = len({action.name for action in mapped.java if "." in action.name})
        mapped.notes.append(f"{rules - waiting} of {counted(rules, 'rule')} run as they are.")
        mapped.notes += [*map(str, mapped.java), *grammar.warnings]
        return grammar

    def _add(
        self,
        mapped: Mapped,
        use: str,
        parameters: dict[str, Any],
        reads: Iterable[str] = (),
        writes: Iterable[str] = (),
    ) -> None:
        """Add a step that reads the latest state of some types, and makes others afresh."""
        names = {layer: self._stored.get(layer, layer) for layer in reads}
        for layer in writes:
            names[layer] = self._stored[layer] = self._fresh(layer)
        renames = {layer: name for layer, name in names.items() if name != layer}
        step = {"use": use, "with": parameters, "rename": renames}
        mapped.steps.append({key: value for key, value in step.items() if value})

    def _file(self, url: Any, mapped: Mapped) -> Path:
        url = url if isinstance(url, Url) else Url(str(url))
        if not (path := self._locations.find(url)).is_file():
            mapped.notes.append(
                f"{path} was not found. Put it there, correct the pipeline, or convert again with "
                "`--resources` and the folder of the plugin's resources."
            )
        return path

    def _note_sets(self, resource: Resource, mapped: Mapped) -> None:
        """Point out where GATE kept annotations apart that are now in one set of layers."""
        given = resource.parameters
        target = next((given[key] for key in OUTPUT_SETS if given.get(key)), "")
        source = (given.get("inputASName") or "") if _is_transducer(resource) else target
        if self._sets.keys() - {source} or source != target:
            mapped.notes.append(
                f"It read {_set_name(source)} and wrote to {_set_name(target)}. Layers have no "
                "sets, so it sees all that earlier steps and phases wrote."
            )
        self._sets[target] = None

    def _fresh(self, name: str, joint: str = "") -> str:
        """Return a name for a layer or a step, with a number if it is taken."""
        options = (f"{name}{joint}{number}" if number > 1 else name for number in count(1))
        self._taken.add(free := next(option for option in options if option not in self._taken))
        return free


def _kind(resource: Resource) -> str:
    return resource.java_class.rpartition(".")[2]


def _is_transducer(resource: Resource) -> bool:
    is_source = resource.parameters.get("grammarURL") or _kind(resource) == "ANNIETransducer"
    return _kind(resource) in TRANSDUCERS and bool(is_source)


def _run_key(resource: Resource) -> object:
    """Give equal keys to transducers that one step can run in turn, on the same layers."""
    if not _is_transducer(resource):
        return object()
    settings = [resource.parameters.get(key) or "" for key in ("inputASName", "outputASName")]
    encoding = resource.parameters.get("encoding")
    return settings, _is_utf8(encoding) or encoding, resource.is_off, resource.when


def _is_utf8(encoding: Any) -> bool:
    return str(encoding or "utf8").lower().replace("-", "") == "utf8"


def _set_name(name: str) -> str:
    return f'the set "{name}"' if name else "the default set"
