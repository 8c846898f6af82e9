"""Name clustering, and the resolution of pronouns and nominals within a page."""
