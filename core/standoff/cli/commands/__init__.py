"""The core's commands. Each parses options, makes one library call and prints."""
