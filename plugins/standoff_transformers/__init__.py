"""Hugging Face models as steps."""
