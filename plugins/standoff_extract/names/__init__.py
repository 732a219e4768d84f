"""One id and one full name for each person and organisation, across documents."""
