-- A person's name is left out where identity resolution or an override found it to be no person.
SELECT domain, vertical, page_id, start_char, end_char, kind, text, coalesce(item.name, link.name) AS name,
    link.person_id
FROM (SELECT domain, vertical, page_id, unnest(entities, recursive := true) FROM batch_readings) AS item
LEFT JOIN (
    SELECT page_id AS link_page_id, reading_person_id, person_id, name FROM in_batch(person_links)
) AS link ON link_page_id = page_id AND reading_person_id = item.person_id
WHERE kind <> 'person' OR link.person_id IS NOT NULL
