"""Aggregation of adjectives and mentions into top lists, similarity scores, summaries and findings."""
