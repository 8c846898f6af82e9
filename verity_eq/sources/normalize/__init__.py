"""Normalisation and validation that apply to every source."""
