SELECT * EXCLUDE (reading_person_id, aliased, boilerplate_spans)
FROM in_batch(person_links) WHERE reading_person_id = person_id
