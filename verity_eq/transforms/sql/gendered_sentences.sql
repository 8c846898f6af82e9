FROM (SELECT page_id, unnest(passages, recursive := true) FROM batch_readings)
JOIN linked_items(sentences) USING (page_id, start_char, end_char)
