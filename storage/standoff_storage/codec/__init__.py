"""How a layer becomes the bytes of a row, and its terms in the index."""
