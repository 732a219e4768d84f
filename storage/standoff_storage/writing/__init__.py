"""Saving, moving and erasing documents and results."""
