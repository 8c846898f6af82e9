-- The number of pages' people who are called one of $names, and whom entity resolution or an override has removed.
SELECT count(*) FROM (
    SELECT page_id, person.person_id AS reading_person_id FROM (
        SELECT page_id, unnest(people) AS person FROM pages JOIN readings USING (domain, text_hash) WHERE domain = $domain
    ) WHERE lower(person.name) IN (SELECT lower(unnest($names)))
) ANTI JOIN (FROM person_links WHERE domain = $domain) USING (page_id, reading_person_id)
