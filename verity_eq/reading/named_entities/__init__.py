"""Organizations and locations, and the affiliations of people."""
