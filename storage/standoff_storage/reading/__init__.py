"""Loading stored documents, and describing what a store holds."""
