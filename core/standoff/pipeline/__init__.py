"""Pipelines: their files, their steps, and the checks made before anything runs."""
