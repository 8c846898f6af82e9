-- The identity of the person whom the reading of $page_id calls $name.
SELECT person_key, identities.name, aliases, identities.gender, page_count
FROM pages JOIN readings USING (domain, text_hash) JOIN person_links USING (domain, page_id)
JOIN identities USING (domain, person_key)
WHERE domain = $domain AND page_id = $page_id
    AND reading_person_id IN [person.person_id FOR person IN people IF person.name = $name]
ORDER BY reading_person_id LIMIT 1
