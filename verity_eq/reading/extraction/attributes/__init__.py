"""Extracts the rows of `person_attributes`. Each kind of attribute has its own module."""
