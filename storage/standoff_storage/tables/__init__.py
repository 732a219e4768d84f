"""The SQLite file, its tables and views, and how their rows are found."""
