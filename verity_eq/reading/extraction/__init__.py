"""Rule-based extraction of adjectives, descriptors, quotes and credits."""
