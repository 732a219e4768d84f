"""The SQLite store, which `standoff.open_store` opens. `standoff.store` explains its terms."""
