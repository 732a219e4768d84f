"""Names of people and organisations: their parts, and which of them mean one entity."""
