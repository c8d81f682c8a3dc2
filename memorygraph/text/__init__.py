"""Text analysis: terms, dates, link context and embeddings."""
