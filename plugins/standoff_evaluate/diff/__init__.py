"""Compare two sets of annotations, as GATE's Annotation Diff and Corpus QA do."""
