"""From source records to stored pages: ingestion, deduplication, verticals, the inbox and forgetting."""
