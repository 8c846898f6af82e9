FROM linked_items(quotes)
