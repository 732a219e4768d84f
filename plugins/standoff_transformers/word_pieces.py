"""Texts as word pieces: the units, often shorter than a word, that a transformer reads."""

from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import (
    AddedToken,
    Encoding,
    Tokenizer,
    models,
    normalizers,
    pre_tokenizers,
    processors,
)

from standoff import SetupError
from standoff.models import loading
from standoff_transformers.arrays import Ints
from standoff_transformers.checkpoint import Checkpoint
from standoff_transformers.extra import import_transformers, local_folder

WORDPIECE_FAMILIES = ("bert", "distilbert", "electra")
"""The models whose `vocab.txt` is read in BERT's way. Others, such as Japanese BERT, differ."""

_ALONE = r"[\p{P}$+<=>^`|~\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
WORD_BOUNDARY = regex.compile(rf"(?<=\S)(?={_ALONE})|(?<={_ALONE})")
"""Beside punctuation, or in a script without spaces. XLM-R's tokenizer takes "Oslo," or a whole
Chinese sentence for one word, and an entity would then have to cover all of it."""


class Pieces(NamedTuple):
    """The word pieces of a text, without the special tokens that go around them."""

    ids: Ints
    starts: Ints
    ends: Ints
    begins_word: NDArray[np.bool_]


class WordPieces:
    """A model's tokenizer, which never truncates or pads."""

    def __init__(self, checkpoint: Checkpoint, trust_code: bool) -> None:
        self._tokenizer = tokenizer = _read_tokenizer(checkpoint, trust_code)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" or "<s>" in a text is only text
        self._needs_word_boundaries = not isinstance(tokenizer.model, models.WordPiece)
        self._templates = {
            1: _template(tokenizer.encode("a")),
            2: _template(tokenizer.encode("a", "a")),
        }

    def split(self, text: str) -> Pieces:
        """Return the pieces of a text, with offsets in code points."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        starts, ends = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2).T
        words = np.array(encoding.word_ids, dtype=np.int64)
        begins_word = np.ones(len(words), dtype=np.bool_)
        begins_word[1:] = words[1:] != words[:-1]
        if self._needs_word_boundaries:
            for index in np.flatnonzero(~begins_word[1:] & (starts[1:] > starts[:-1])) + 1:
                begins_word[index] = bool(WORD_BOUNDARY.match(text, int(starts[index])))
        return Pieces(np.array(encoding.ids, dtype=np.int64), starts, ends, begins_word)

    def special_count(self, texts: int) -> int:
        """Return how many special tokens go with one text, or with a pair."""
        return sum(token is not None for token, _ in self._templates[texts])

    @property
    def leading_count(self) -> int:
        """How many special tokens stand before a text."""
        return [token for token, _ in self._templates[1]].index(None)

    def join(self, *texts: Ints) -> tuple[Ints, Ints]:
        """Put the special tokens around one text or a pair. Return the ids and the segment ids."""
        template, remaining = self._templates[len(texts)], iter(texts)
        parts: list[Any] = [next(remaining) if token is None else [token] for token, _ in template]
        segments = np.repeat([segment for _, segment in template], list(map(len, parts)))
        return np.concatenate(parts, dtype=np.int64), segments.astype(np.int64)


def _template(encoding: Encoding) -> list[tuple[int | None, int]]:
    """Return each special token's id, or None where a text goes, and the segment that it is in."""
    template: list[tuple[int | None, int]] = []
    seen = set()
    for token, segment, text in zip(
        encoding.ids, encoding.type_ids, encoding.sequence_ids, strict=True
    ):
        if text is None or text not in seen:
            template.append((token if text is None else None, segment))
            seen.add(text)
    return template


def _read_tokenizer(checkpoint: Checkpoint, trust_code: bool) -> Tokenizer:
    settings = checkpoint.settings("tokenizer_config.json")
    saved_as = settings.get("tokenizer_class") or checkpoint.config.get("tokenizer_class")
    family = (saved_as or checkpoint.config.get("model_type", "")).lower().partition("tokenizer")[0]
    if "tokenizer.json" in checkpoint.names:
        with loading(path := checkpoint.file("tokenizer.json")):
            tokenizer = Tokenizer.from_file(str(path))
    elif family in WORDPIECE_FAMILIES and "vocab.txt" in checkpoint.names:
        tokenizer = _from_wordpiece_files(checkpoint, settings)
    elif family == "roberta" and "merges.txt" in checkpoint.names:
        tokenizer = _from_byte_pair_files(checkpoint, settings)
    else:
        return _from_transformers(checkpoint, trust_code)
    # As in `transformers`, these settings overrule those inside tokenizer.json.
    if isinstance(normalizer := tokenizer.normalizer, normalizers.BertNormalizer):
        normalizer.lowercase = settings.get("do_lower_case", normalizer.lowercase)
        normalizer.strip_accents = settings.get("strip_accents", normalizer.strip_accents)
        normalizer.handle_chinese_chars = settings.get(
            "tokenize_chinese_chars", normalizer.handle_chinese_chars
        )
    if isinstance(splitter := tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
        splitter.add_prefix_space = settings.get("add_prefix_space", splitter.add_prefix_space)
    return tokenizer


def _from_wordpiece_files(checkpoint: Checkpoint, settings: dict[str, Any]) -> Tokenizer:
    with loading(path := checkpoint.file("vocab.txt")):
        unknown = _special(settings, "unk_token", "[UNK]")
        tokenizer = Tokenizer(models.WordPiece.from_file(str(path), unk_token=unknown))
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        ends = _end_tokens(tokenizer, settings, "[SEP]", "[CLS]")
        tokenizer.post_processor = processors.BertProcessing(*ends)
    return _with_added_tokens(tokenizer, checkpoint)


def _from_byte_pair_files(checkpoint: Checkpoint, settings: dict[str, Any]) -> Tokenizer:
    vocabulary, merges = checkpoint.file("vocab.json"), checkpoint.file("merges.txt")
    with loading(vocabulary):
        tokenizer = Tokenizer(models.BPE.from_file(str(vocabulary), str(merges)))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        ends = _end_tokens(tokenizer, settings, "</s>", "<s>")
        tokenizer.post_processor = processors.RobertaProcessing(*ends, add_prefix_space=False)
    return _with_added_tokens(tokenizer, checkpoint)


def _end_tokens(
    tokenizer: Tokenizer, settings: dict[str, Any], last: str, first: str
) -> tuple[Any, Any]:
    """Return the tokens that end and begin a text, each with its id, given their usual names."""
    last, first = _special(settings, "sep_token", last), _special(settings, "cls_token", first)
    return (last, tokenizer.token_to_id(last)), (first, tokenizer.token_to_id(first))


def _special(settings: dict[str, Any], role: str, default: str) -> str:
    token = settings.get(role) or default
    return str(token["content"] if isinstance(token, dict) else token)


def _with_added_tokens(tokenizer: Tokenizer, checkpoint: Checkpoint) -> Tokenizer:
    """Add the words that fine-tuning put after the vocabulary, in the order of their ids."""
    added = checkpoint.settings("added_tokens.json")
    new = [word for word in sorted(added, key=added.get) if tokenizer.token_to_id(word) is None]
    tokenizer.add_tokens([AddedToken(word) for word in new])
    return tokenizer


def _from_transformers(checkpoint: Checkpoint, trust_code: bool) -> Tokenizer:
    transformers = import_transformers(f"{checkpoint} has no tokenizer.json, and must be converted")
    with loading(folder := local_folder(checkpoint, trust_code)):
        loaded = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=trust_code)
    tokenizer = getattr(loaded, "backend_tokenizer", None)
    if not isinstance(tokenizer, Tokenizer):
        raise SetupError(
            f"The tokenizer of {checkpoint}, {type(loaded).__name__}, gives no offsets."
            " Choose a model that has a tokenizer.json."
        )
    if tokenizer.get_vocab_size(with_added_tokens=False) <= len(loaded.all_special_ids):
        raise SetupError(f"{checkpoint} has no vocabulary. Save the tokenizer beside the model.")
    return tokenizer
