"""The two hash functions that stand between a word and its embedding."""

import numpy as np
from numpy.typing import NDArray

MULTIPLIER = 0xC6A4A7935BD1E995
BITS = 2**64 - 1


def hash_string(text: str) -> int:
    """Return spaCy's hash of a string: MurmurHash64A of its UTF-8, with seed 1."""
    data = text.encode()
    state = 1 ^ (len(data) * MULTIPLIER & BITS)
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * MULTIPLIER & BITS
            block = (block ^ block >> 47) * MULTIPLIER & BITS
        state = (state ^ block) * MULTIPLIER & BITS
    state = (state ^ state >> 47) * MULTIPLIER & BITS
    return state ^ state >> 47


def hash_keys(keys: NDArray[np.uint64], seed: int | NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Return thinc's four hashes of each key, as four rows: MurmurHash3 with 128 bits."""
    low = keys * 0x87C37B91114253D5
    low = ((low << 31 | low >> 33) * 0x4CF5AD432745937F ^ seed ^ 8) + (seed ^ 8)
    halves = np.stack([low, low + (seed ^ 8)])
    for multiplier in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        halves = (halves ^ halves >> 33) * multiplier
    low, high = halves ^ halves >> 33
    low += high
    high += low
    return np.stack([low & 0xFFFFFFFF, low >> 32, high & 0xFFFFFFFF, high >> 32])
