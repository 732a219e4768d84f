description: Answer "Who is X?" by mentions and facets alone, the 2004 paper's Generic configuration.
steps:
  - include: summarize-profile
    with: {profile-scorer.instance: 0}
