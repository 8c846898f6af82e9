"""Annotation of one page: its people, their descriptions and their quotes."""
