"""A transformer encoder, for embeddings, classification and scoring pairs of texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from standoff import SetupError
from standoff_transformers.arrays import Floats, Ints
from standoff_transformers.checkpoint import Checkpoint, Head, is_path
from standoff_transformers.graph import GRAPH_VERSION
from standoff_transformers.graph.families import can_build, first_position
from standoff_transformers.networks.base import Input, Network
from standoff_transformers.windows import Window, windows

if TYPE_CHECKING:
    from standoff_transformers.pooling import Pooling
    from standoff_transformers.word_pieces import Pieces, WordPieces

SMALLEST_WINDOW = 8
"""The least room for text that a window must have beside its special tokens and prefix."""


class LabelledPieces(NamedTuple):
    """The word pieces of a text, and the probability of each label for each piece."""

    pieces: "Pieces"
    probabilities: Floats


@dataclass(frozen=True)
class Encoder:
    """A Hugging Face model, which is fetched and loaded at first use. Keep the object to reuse it.

        encoder = Encoder("sentence-transformers/all-MiniLM-L6-v2", precision="int8")
        first, second = encoder.embed(["The ferry is late.", "The boat is delayed."])
        first @ second  # their cosine, about 0.7

    Each method takes many texts, and is fastest when given them all at once. A text's result does
    not depend on the others. A text too long for the model is read in overlapping windows.
    """

    model: str | Path
    """The name of a Hugging Face repository, or the path of a folder."""
    revision: str | None = None
    """A commit, tag or branch. By default, the main branch as it stood at first use."""
    _: KW_ONLY
    precision: Literal["float32", "int8"] = "float32"
    window: int | None = None
    """The most word pieces to read at once. By default, as many as the model can."""
    onnx_file: str | None = None
    """An ONNX file of the model to run, such as `onnx/model_O3.onnx`."""
    device: str = "cpu"
    trust_code: bool = False
    allow_pickle: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def labels(self) -> Sequence[str]:
        """A classifier's labels, in the order of the columns that it gives."""
        return self.checkpoint.labels

    def fingerprint(self) -> list[Any]:
        """Return what a step's `fingerprint` should hold, without loading the model.

        That includes a repository's commit, but not the content of a folder.
        """
        commit = self.checkpoint.commit
        settings = self.precision, self.window, self.onnx_file
        return [self.model if commit else None, commit, *settings, GRAPH_VERSION]

    def load(self, head: Head | None = None) -> None:
        """Load the model now, in a step's `setup`, so that a failure stops the run at once."""
        self._network(head or self.checkpoint.head)
        _ = self._tokenizer

    def count_pieces(self, text: str) -> int:
        """Return how many word pieces a text has. A common word has one."""
        return len(self._tokenizer.split(text).ids)

    def embed(self, texts: Sequence[str], prefix: str | None = None) -> Floats:
        """Return a row for each text, pooled and normalised as sentence-transformers would.

        `prefix` goes before each text, such as "query: " for the E5 models. A long text gets the
        mean of its windows. No texts give an array of shape (0, 0).
        """
        pooling = self._pooling
        prefix = pooling.prefix if prefix is None else prefix
        skipped = 0
        if prefix and not pooling.includes_prefix:
            skipped = self._tokenizer.leading_count + self.count_pieces(prefix.rstrip())
        distinct = list(dict.fromkeys(texts))
        given = [(prefix + text).strip() for text in distinct]
        given = [text.lower() for text in given] if pooling.lowercase else given
        pooled = self._averaged(
            "states",
            given,
            lambda states: pooling.pool(states[skipped:]),
            len(prefix.strip()),
            pooling.window,
        )
        vectors = dict(zip(distinct, map(pooling.finish, pooled), strict=True))
        return _matrix([vectors[text] for text in texts], 0)

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """For each sentence, given as its words, return a row for each word in its context.

        A word's vector is the mean of its pieces' vectors. A word with none, such as a space or an
        invisible character, gets zeros.
        """
        pieces = [self._tokenizer.split(" ".join(words)) for words in sentences]
        vectors = {}
        for index, states in self._rows_by_piece("states", pieces):
            words, (_, starts, ends, _) = sentences[index], pieces[index]
            word_ends = np.cumsum([len(word) + 1 for word in words]) - 1
            owners = np.searchsorted(word_ends, np.maximum(starts, ends - 1), side="right")
            owners = owners[owners < len(words)]  # what follows the last word is white space
            present, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
            vectors[index] = np.zeros((len(words), states.shape[1]), dtype=np.float32)
            sums = np.add.reduceat(states[: len(owners)], firsts)
            vectors[index][present] = sums / counts[:, None].astype(np.float32)
        return [vectors[index] for index in range(len(sentences))]

    def label_pieces(self, texts: Sequence[str]) -> list[LabelledPieces]:
        """Run a token classifier. Return each text's word pieces, with label probabilities."""
        distinct = list(dict.fromkeys(texts))
        pieces = [self._tokenizer.split(text) for text in distinct]
        labelled = {
            distinct[index]: LabelledPieces(pieces[index], _softmax(logits))
            for index, logits in self._rows_by_piece("tokens", pieces)
        }
        return [labelled[text] for text in texts]

    def classify(self, texts: Sequence[str]) -> Floats:
        """Run a text classifier. Return a row for each text, with a probability for each label.

        A long text gets the mean of its windows. A regression model gives its plain output.
        """
        distinct = list(dict.fromkeys(texts))
        averaged = self._averaged("text", distinct, lambda logits: self._probabilities(logits[0]))
        scores = dict(zip(distinct, averaged, strict=True))
        return _matrix([scores[text] for text in texts], len(self.labels))

    def score_pairs(self, pairs: Sequence[tuple[str, str]], logits: bool = False) -> Floats:
        """Run a cross-encoder. Return a row for each pair, with a probability for each label.

        A pair is a query and a passage, or a premise and a hypothesis. With `logits`, the scores
        are left unscaled. A pair that does not `fit` is scored for each window of one text with
        each of the other: a model with one label gives the best score, and any other the mean.
        """
        distinct = list(dict.fromkeys(pairs))
        split = {text: self._tokenizer.split(text) for text in {t for p in distinct for t in p}}
        room = self._room(2)
        owners, inputs = [], []
        for pair in distinct:
            first, second = split[pair[0]], split[pair[1]]
            second_room = max(room // 2, room - len(first.ids))
            first_room = room - min(second_room, len(second.ids))
            for parts in product(_cut(first, first_room), _cut(second, second_room)):
                owners.append(pair)
                inputs.append(Input(*self._tokenizer.join(*parts)))
        rows: dict[tuple[str, str], list[Floats]] = {pair: [] for pair in distinct}
        for index, output in self._network("text").run(inputs):
            rows[owners[index]].append(output[0] if logits else self._probabilities(output[0]))
        combine = np.max if len(self.labels) == 1 else np.mean
        return _matrix([combine(rows[pair], axis=0) for pair in pairs], len(self.labels))

    def fits(self, first: str, second: str) -> bool:
        """Tell whether the model can read both texts of a pair whole, in one window."""
        return self.count_pieces(first) + self.count_pieces(second) <= self._room(2)

    @cached_property
    def checkpoint(self) -> Checkpoint:
        """The model's files."""
        is_folder = not self.revision and Path(self.model, "config.json").is_file()
        if is_folder or isinstance(self.model, Path) or is_path(self.model):
            return Checkpoint(Path(self.model).expanduser().resolve())
        return Checkpoint(self.model, self.revision)

    def _averaged(
        self,
        head: Head,
        texts: Sequence[str],
        summarise: Callable[[Floats], Floats],
        prefix_length: int = 0,
        trained_window: int | None = None,
    ) -> list[Floats]:
        """Reduce each window's output to a vector, and average a text's, weighted by length.

        The first `prefix_length` characters of a text are repeated in each of its windows.
        """
        owners, inputs = [], []
        for index, text in enumerate(texts):
            ids, _, ends, begins_word = self._tokenizer.split(text)
            repeated = int(np.searchsorted(ends, prefix_length, "right")) if prefix_length else 0
            prefix, ids = ids[:repeated], ids[repeated:]
            for window in windows(begins_word[repeated:], self._room(1, repeated, trained_window)):
                share = (window.own_end - window.own_start) / len(ids) if len(ids) else 1.0
                owners.append((index, share))
                read = np.concatenate([prefix, ids[window.start : window.end]])
                inputs.append(Input(*self._tokenizer.join(read)))
        totals: list[Any] = [0] * len(texts)
        for number, output in self._network(head).run(inputs):
            index, share = owners[number]
            totals[index] += share * summarise(output)
        return totals

    def _rows_by_piece(self, head: Head, texts: Sequence["Pieces"]) -> Iterator[tuple[int, Floats]]:
        """Yield the index of each text, when it is finished, and a row for each of its pieces."""
        room, leading = self._room(1), self._tokenizer.leading_count
        owners: list[tuple[int, Window]] = []
        inputs = []
        for index, pieces in enumerate(texts):
            for window in windows(pieces.begins_word, room):
                owners.append((index, window))
                inputs.append(Input(*self._tokenizer.join(pieces.ids[window.start : window.end])))
        lacking = [len(pieces.ids) for pieces in texts]
        rows: dict[int, Floats] = {}
        for number, output in self._network(head).run(inputs):
            index, (start, _, own_start, own_end) = owners[number]
            if index not in rows:
                rows[index] = np.empty((lacking[index], output.shape[1]), dtype=np.float32)
            rows[index][own_start:own_end] = output[leading:][own_start - start : own_end - start]
            lacking[index] -= own_end - own_start
            if not lacking[index]:
                yield index, rows.pop(index)

    def _probabilities(self, logits: Floats) -> Floats:
        problem = self.checkpoint.config.get("problem_type")
        if problem == "regression":
            return logits
        if problem == "multi_label_classification" or len(logits) == 1:
            return np.exp(-np.logaddexp(np.float32(0), -logits))  # a sigmoid that cannot overflow
        return _softmax(logits)

    def _room(self, texts: int, repeated: int = 0, trained_window: int | None = None) -> int:
        """Return how many pieces of one text, or of a pair, fit in a window."""
        size = min(self.window or trained_window or self._longest, self._longest)
        room = size - self._tokenizer.special_count(texts) - repeated
        if room < SMALLEST_WINDOW:
            raise SetupError(
                f"A window of {size} word pieces leaves no room for the text."
                " Widen `window`, or shorten `prefix`."
            )
        return room

    @cached_property
    def _longest(self) -> int:
        """The most tokens that the model can read. If it states no limit, BERT's."""
        config = self.checkpoint.config
        positions = config.get("max_position_embeddings") or config.get("n_positions") or 0
        stated = self.checkpoint.settings("tokenizer_config.json").get("model_max_length") or 0
        limits = positions - first_position(config), stated  # "none" is written as -1 or 1e30
        return int(min((limit for limit in limits if 0 < limit < 1e9), default=512))

    @cached_property
    def _tokenizer(self) -> "WordPieces":
        from standoff_transformers.word_pieces import WordPieces

        return WordPieces(self.checkpoint, self.trust_code)

    @cached_property
    def _pooling(self) -> "Pooling":
        from standoff_transformers.pooling import Pooling

        return Pooling(self.checkpoint)

    @cached_property
    def _networks(self) -> dict[Head, Network]:
        return {}

    def _network(self, head: Head) -> Network:
        if head not in self._networks:
            self.checkpoint.require(head)
            self._networks[head] = self._choose_network(head)
        return self._networks[head]

    def _choose_network(self, head: Head) -> Network:
        """Prefer a graph built here, then the model's own ONNX file, then PyTorch."""
        from standoff_transformers.networks.built import BuiltNetwork
        from standoff_transformers.networks.exported import ExportedNetwork, find_onnx_file
        from standoff_transformers.networks.pytorch import TorchNetwork

        checkpoint, int8 = self.checkpoint, self.precision == "int8"
        if self.device == "cpu":
            if not self.onnx_file and checkpoint.safetensors and can_build(checkpoint.config):
                return BuiltNetwork(checkpoint, head, int8)
            if name := self.onnx_file or find_onnx_file(checkpoint, int8):
                return ExportedNetwork(checkpoint, name, head)
        elif int8 or self.onnx_file:
            raise SetupError("`precision: int8` and `onnx_file` are for `device: cpu` alone.")
        if int8:
            raise SetupError(
                f"{checkpoint} has no quantised ONNX file, and none can be built for it."
                " Leave out `precision: int8`."
            )
        return TorchNetwork(checkpoint, head, self.device, self.trust_code, self.allow_pickle)


def _cut(pieces: "Pieces", room: int) -> list[Ints]:
    return [pieces.ids[window.start : window.end] for window in windows(pieces.begins_word, room)]


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return probabilities


def _matrix(rows: Sequence[Floats], width: int) -> Floats:
    return np.array(rows, dtype=np.float32) if rows else np.empty((0, width), dtype=np.float32)
