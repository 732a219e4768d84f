"""What a store must do, and the records that it holds. `standoff_storage` implements it."""
