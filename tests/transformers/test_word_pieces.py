import json

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

from standoff_transformers.checkpoint import Checkpoint
from standoff_transformers.word_pieces import WordPieces


def words(folder, text):
    pieces = WordPieces(Checkpoint(folder), False).split(text)
    firsts = np.flatnonzero(pieces.begins_word)
    ends = pieces.ends[np.append(firsts[1:], 0) - 1]
    return [text[start:end] for start, end in zip(pieces.starts[firsts], ends, strict=True)]


def test_offsets_count_code_points_of_the_text_as_given(tiny):
    text = "🚀 İstanbul,\r\nZoe\u0308s \u200b café."
    assert words(tiny(), text) == ["🚀", "İstanbul", ",", "Zoe\u0308s", "café", "."]


def test_a_special_token_in_a_text_is_only_text(minilm):
    assert minilm.count_pieces("[SEP]") == 3


def test_words_are_parted_at_punctuation_where_the_tokenizer_knows_only_spaces(tiny):
    vocabulary = ["<unk>", "▁", "▁Os", "lo", ",", "(", "北", "京", "▁a"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in vocabulary], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str((folder := tiny()) / "tokenizer.json"))
    assert words(folder, "Oslo, (北京") == ["Oslo", ",", " (", "北", "京"]


def test_byte_pair_files_are_read_with_added_words(tiny):
    folder = tiny("roberta")
    vocabulary = {token: id for id, token in enumerate(["<s>", "</s>", "a", "b", "Ġ", "ab", "Ġab"])}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "merges.txt").write_text("#version: 0.2\na b\nĠ ab\n", "utf-8")
    (folder / "added_tokens.json").write_text('{"xyz": 7}')
    (folder / "tokenizer_config.json").write_text('{"add_prefix_space": true}')
    tokenizer = WordPieces(Checkpoint(folder), False)
    first, second = tokenizer.split("ab ab").ids, tokenizer.split("xyz").ids
    assert tokenizer.join(first, second)[0].tolist() == [0, 6, 6, 1, 1, 7, 1]
