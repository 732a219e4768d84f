"""The steps that run a Hugging Face model."""
