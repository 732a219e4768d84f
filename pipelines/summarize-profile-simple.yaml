description: The 2004 paper's Simple configuration for "Who is X?", which does not use the name.
steps:
  - include: summarize-centroid
