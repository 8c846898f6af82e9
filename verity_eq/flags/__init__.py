"""The rules that mark spans of a page for an editor's attention."""
