"""Running a pipeline over many documents, reusing what a store holds."""
