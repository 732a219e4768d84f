"""The concept graph: the units of information that several snippets share."""
