"""Web pages. Markdown and HTML mail are read with `text.py` too."""
