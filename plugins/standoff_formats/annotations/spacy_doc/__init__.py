"""The `Doc` of spaCy, and `DocBin` files of them."""
