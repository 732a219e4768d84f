"""From a saved GATE application to a pipeline file."""
