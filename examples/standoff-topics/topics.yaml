description: Sort the sentences of the news example by topic.
steps:
  - use: tokenizer
  - use: sentence-splitter
  - use: topics
    with:
      topics:
        money: costs, insurance and business losses
        transport: ferries, bridges, roads and traffic
        weather: storms, wind, tides and forecasts
