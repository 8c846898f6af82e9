SELECT *, NOT negated AND NOT hypothetical AND NOT credit AND (getvariable('count_quoted') OR NOT in_quote) AS counted
FROM linked_items(verbs)
JOIN (SELECT page_id, person_id, credit FROM in_batch(people)) USING (page_id, person_id)
