"""Labelled data: spans, relations and document labels, as annotation tools and corpora hold them.

`found` and `flat` are what the formats share, for reading and for writing. Each tool has a module.
"""
