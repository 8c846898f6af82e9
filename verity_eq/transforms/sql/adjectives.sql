SELECT *, descriptive AND NOT negated AND NOT credit AND (getvariable('count_quoted') OR NOT in_quote)
    AND first_page_id IS NULL AS counted
FROM linked_items(adjectives)
JOIN (SELECT page_id, person_id, credit FROM in_batch(people)) USING (page_id, person_id)
LEFT JOIN (SELECT page_id, person_id, sentence_id, sentiment FROM in_batch(sentiments))
    USING (page_id, person_id, sentence_id)
LEFT JOIN (SELECT page_id, person_id, sentence_id, first_page_id FROM in_batch(repeated_sentences))
    USING (page_id, person_id, sentence_id)
LEFT JOIN themes USING (adjective)
