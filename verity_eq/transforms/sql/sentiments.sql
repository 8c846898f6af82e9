FROM linked_items(sentences)
