-- Case, spacing and punctuation do not distinguish sentences.
SELECT domain, vertical, page_id, person_id, sentence_id,
    hash(person_key, regexp_replace(lower(sentence), '[^\pL\pN]+', '', 'g')) AS sentence_key
FROM in_batch(gendered_sentences) JOIN in_batch(people) USING (domain, vertical, page_id, person_id)
WHERE NOT credit
