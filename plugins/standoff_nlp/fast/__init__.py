"""spaCy's tokenizer and standard networks, run in NumPy and ONNX Runtime with the same results.

`export` takes the rules and weights out of whatever it recognises, and `cache` keeps them, so
later runs need not import spaCy. Nothing here changes spaCy for its other users.

The algorithms are those of spaCy and thinc, by Explosion. The file NOTICE has their licence.
"""
