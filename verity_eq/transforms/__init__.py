"""The builders of the page tables."""
