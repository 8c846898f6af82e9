SELECT domain, vertical, page_id, unnest(topics, recursive := true) FROM batch_readings
