"""The log of a person's corrections, and the layers that they give."""
