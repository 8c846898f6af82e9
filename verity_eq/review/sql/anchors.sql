-- For each of $person_keys: one page, and the name that its reading gives the person. Overrides change neither.
WITH links AS MATERIALIZED (
    SELECT DISTINCT ON (person_key) person_key, page_id, reading_person_id
    FROM person_links AS link JOIN identities USING (domain, person_key)
    WHERE domain = $domain AND person_key IN (SELECT unnest($person_keys))
    ORDER BY person_key, link.name <> identities.name, page_id, reading_person_id
)
SELECT person_key, page_id, [person.name FOR person IN people IF person.person_id = reading_person_id][1]
FROM links JOIN (SELECT page_id, text_hash FROM pages WHERE domain = $domain) USING (page_id)
JOIN (SELECT text_hash, people FROM readings WHERE domain = $domain) USING (text_hash)
