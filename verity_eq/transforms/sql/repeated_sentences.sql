WITH sentences AS NOT MATERIALIZED (FROM sentence_keys WHERE domain IN (SELECT domain FROM current_batch))
SELECT domain, s.vertical, page_id, person_id, sentence_id, first(page_id) OVER occurrences AS first_page_id
FROM sentences AS s JOIN pages USING (domain, page_id)
WHERE sentence_key IN (SELECT sentence_key FROM sentences GROUP BY ALL HAVING count(*) > 1)
WINDOW occurrences AS (PARTITION BY domain, sentence_key ORDER BY published, page_id, sentence_id, person_id)
QUALIFY row_number() OVER occurrences > 1
ORDER BY ALL
