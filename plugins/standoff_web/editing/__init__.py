"""What `serve --edit` adds: corrections from a document's page and from a concordance."""
