import numpy as np
from spacy.strings import hash_string as spacy_hash
from thinc.api import NumpyOps

from standoff_nlp.fast.hashes import hash_keys, hash_string

WORDS = [("añ🚀b" * 6)[:length] for length in range(1, 24)] + ["12345678", "x" * 16]


def test_strings_of_every_length_hash_as_in_spacy():
    assert list(map(hash_string, WORDS)) == list(map(spacy_hash, WORDS))


def test_keys_hash_as_in_thinc():
    keys = np.array([0, 1, *map(spacy_hash, WORDS)], np.uint64)
    assert hash_keys(keys, 9).T.tolist() == NumpyOps().hash(keys, 9).tolist()
