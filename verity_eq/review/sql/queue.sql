-- The people of $domain who need a check or match $search, in order of the largest part of a measure that is theirs.
WITH subjects AS MATERIALIZED (
    SELECT page_id, person_id, person_key FROM people WHERE domain = $domain AND NOT credit
), differences AS MATERIALIZED (
    SELECT measure, rests_on, fragile_person FROM findings WHERE domain = $domain AND verdict = 'differs'
), items AS (
    SELECT 'people' AS measure, page_id, person_id FROM subjects
    UNION ALL SELECT DISTINCT 'sources', page_id, person_id FROM quotes WHERE domain = $domain
    UNION ALL SELECT DISTINCT 'headline names', page_id, person_id FROM person_mentions
        WHERE domain = $domain AND in_headline AND kind = 'name'
    UNION ALL SELECT 'adjectives', page_id, person_id FROM adjectives WHERE domain = $domain AND counted
    UNION ALL SELECT DISTINCT kind, page_id, person_id FROM person_attributes
        WHERE domain = $domain AND counted AND kind IN (SELECT measure FROM differences)
), impacts AS (
    SELECT *, item_count / total_count AS share FROM (
        SELECT measure, person_key, count(*) AS item_count, sum(count(*)) OVER (PARTITION BY measure) AS total_count
        FROM items JOIN subjects USING (page_id, person_id) GROUP BY measure, person_key
    ) QUALIFY row_number() OVER (PARTITION BY person_key ORDER BY share DESC, measure) = 1
), corrected AS (
    -- These leave the queue at once, before the tables are rebuilt.
    SELECT person_key FROM identities WHERE domain = $domain AND name_key(name) IN (SELECT name_key(unnest($names)))
    UNION ALL
    SELECT person_key FROM people
    SEMI JOIN (SELECT unnest($page_ids) AS rule_page_id, unnest($page_names) AS rule_name)
        ON page_id = rule_page_id AND name_key(name) = name_key(rule_name)
    WHERE domain = $domain
), candidates AS (
    SELECT *, name IN (SELECT unnest([rests_on, fragile_person]) FROM differences) IS TRUE AS carries_finding
    FROM identities LEFT JOIN impacts USING (person_key) WHERE domain = $domain
)
SELECT person_key, name, aliases, gender, gender_evidence, page_count, review_reason, carries_finding,
    measure, item_count, total_count, count(*) OVER () AS match_count
FROM candidates
WHERE CASE WHEN $search <> ''
    THEN list_bool_and([
        contains(name_key(name || ' ' || array_to_string(coalesce(aliases, []), ' ')), word)
        FOR word IN string_split(name_key($search), ' ')
    ])
    ELSE (needs_review OR carries_finding AND gender_evidence <> 'override') AND share NOT NULL
        AND person_key NOT IN (FROM corrected)
END
ORDER BY $search <> '' AND name_key(name) = name_key($search) AND contains(trim($search), ' ') DESC,
    carries_finding AND $search = '' DESC, share DESC NULLS LAST, page_count DESC, person_key
LIMIT $limit OFFSET $offset
