"""Word lists and first-name statistics."""
