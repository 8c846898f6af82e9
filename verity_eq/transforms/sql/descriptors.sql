FROM linked_items(descriptors)
