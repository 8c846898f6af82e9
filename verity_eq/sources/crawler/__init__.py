"""The crawler for live sites."""
