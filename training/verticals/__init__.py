"""Rebuilds the vertical classifier and its table of IAB categories."""
