"""PDF. A file says only where each character is drawn, so all structure is inferred.

`pages.py` turns each page's characters into lines. `blocks.py` then removes running heads, line
numbers and footnotes, puts columns and tables in order, and groups the lines into paragraphs.
"""
