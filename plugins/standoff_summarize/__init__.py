"""Extractive summaries: sentence features, scoring and selection."""
