"""What the library knows about English: word lists, and rules on a parse."""
