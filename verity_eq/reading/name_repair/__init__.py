"""Rule-based repair of the NER network's spans, for name formats that are rare in its training data."""
