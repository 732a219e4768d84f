"""What a store must do, and the records that it holds. `standoff_storage` implements it.

These terms are used throughout:

- A *part* is what one step gave one layer of one document: its rows, or more features for them.
- A pipeline *points* at the parts that are its current results. Two may point at the same part.
- A pipeline's *home* identifies it: the name of an installed pipeline, or the path of a file.
- A *subject* is what a step runs on: a document or a cluster.
- A *paid* result is one from a step that is marked `expensive`. No run deletes it.
- A document's *place* is its source and its id, which together identify it.
"""
