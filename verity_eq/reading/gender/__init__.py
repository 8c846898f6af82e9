"""Gender inference from the text of a page and from first names."""
