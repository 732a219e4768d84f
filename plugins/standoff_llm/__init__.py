"""A large language model as a step."""
