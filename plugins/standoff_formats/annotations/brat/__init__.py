"""The stand-off form of brat: a `.txt` file, and beside it an `.ann` file."""
