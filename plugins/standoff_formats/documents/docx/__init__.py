"""Word documents, in the format of ECMA-376 (Office Open XML)."""
