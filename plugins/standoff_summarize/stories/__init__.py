"""Finding which documents tell the same story."""
