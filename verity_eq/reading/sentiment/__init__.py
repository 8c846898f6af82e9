"""Sentiment classifiers, and training on custom labels."""
