SELECT * EXCLUDE (line_length, line_number), end_char - line_length AS start_char FROM (
    SELECT *, sum(line_length) OVER (PARTITION BY domain, vertical, page_id ORDER BY line_number) + line_number - 1
        AS end_char
    FROM (
        SELECT * EXCLUDE (line), length(line) AS line_length, hash(trim(line)) AS line_hash FROM (
            SELECT domain, vertical, page_id, coalesce(length(title), 0) AS title_length, length(text) AS text_length,
                hash(lines[1]) AS first_line_hash, unnest(lines) AS line, generate_subscripts(lines, 1) AS line_number
            FROM (SELECT *, string_split(text, chr(10)) AS lines FROM in_batch(pages))
        ) WHERE line <> ''
    )
) WHERE end_char > title_length
