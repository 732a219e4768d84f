"""The text library that plugins share."""
