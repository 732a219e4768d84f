from .pronouns import replace_pronouns as replace_pronouns
