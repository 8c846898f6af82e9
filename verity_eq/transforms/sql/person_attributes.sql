SELECT *, NOT negated AND NOT hypothetical AND NOT credit AND (getvariable('count_quoted') OR NOT in_quote) AS counted
FROM linked_items(attributes)
JOIN (SELECT page_id, person_id, credit FROM in_batch(people)) USING (page_id, person_id)
LEFT JOIN (SELECT 'descriptive_noun' AS kind, adjective AS value, theme FROM themes) USING (kind, value)
