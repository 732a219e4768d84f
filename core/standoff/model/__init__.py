"""The data model: documents and clusters, and the layers and records that they hold."""
