"""The classes that a step is written with, and the decorator that makes one of a function."""
