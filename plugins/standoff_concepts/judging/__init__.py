"""The judge of whether one sentence already says what another does."""
