SELECT link.*, bool_and(credit) OVER aliases AS credit,
    arg_min(affiliation, reading_person_id) OVER aliases AS affiliation, boilerplate_spans
FROM in_batch(identity_links) AS link
JOIN (
    SELECT page_id, person_id AS reading_person_id, credit OR only_in_boilerplate IS TRUE AS credit, affiliation,
        boilerplate_spans
    FROM (SELECT page_id, unnest(people, recursive := true) FROM batch_readings)
    LEFT JOIN batch_boilerplate USING (page_id, person_id)
) USING (page_id, reading_person_id)
WINDOW aliases AS (PARTITION BY page_id, person_id)
ORDER BY domain, vertical, page_id, reading_person_id
