"""The SQLite store, which `standoff.open_store` opens."""
