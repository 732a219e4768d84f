"""Formats that hold annotations as well as text, each with a reader and an exporter."""
