-- For each of $person_keys: the other people with the last word of either main name in common, or with a similar one.
WITH domain_people AS MATERIALIZED (
    SELECT person_key, name, aliases, gender, page_count, name_key(name) AS main_key,
        string_split(main_key, ' ')[-1] AS last_word,
        list_distinct(string_split(name_key(name || ' ' || array_to_string(coalesce(aliases, []), ' ')), ' ')) AS words
    FROM identities WHERE domain = $domain
)
SELECT own.person_key, other.person_key, other.name, other.aliases, other.gender, other.page_count
FROM domain_people AS own, domain_people AS other
WHERE own.person_key IN (SELECT unnest($person_keys)) AND own.person_key <> other.person_key
    AND (list_contains(other.words, own.last_word) OR list_contains(own.words, other.last_word)
        OR jaro_similarity(own.main_key, other.main_key) > 0.85)
ORDER BY other.page_count DESC, other.person_key
