"""The plain idioms of Java actions, translated into Python functions. No Java is ever run.

`translation` goes through a block's statements. `library` lists the calls that have a
translation. A block with anything else is refused whole.
"""
