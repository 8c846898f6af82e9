SELECT *, start_char < title_length AS in_headline FROM linked_items(mentions)
