"""IAB Content Taxonomy verticals."""
