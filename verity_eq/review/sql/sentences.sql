-- For each of $person_keys: up to three pages, with every gender that a page shows. From each, the first sentence
-- with the name and the first with a pronoun.
WITH chosen_pages AS MATERIALIZED (
    FROM (
        SELECT person_key, page_id, person_id, page_gender, row_number() OVER (
            PARTITION BY person_key, page_gender ORDER BY credit, page_gender_evidence LIKE 'first name%', page_id
        ) AS gender_rank
        FROM people WHERE domain = $domain AND person_key IN (SELECT unnest($person_keys))
    ) QUALIFY row_number() OVER (PARTITION BY person_key ORDER BY gender_rank, page_gender) <= 3
), mentions AS MATERIALIZED (
    FROM person_mentions JOIN chosen_pages USING (page_id, person_id) WHERE domain = $domain
), chosen_sentences AS (
    SELECT DISTINCT page_id, person_id, first(sentence_id ORDER BY in_headline, start_char) AS sentence_id
    FROM mentions SEMI JOIN (FROM gendered_sentences WHERE domain = $domain) USING (page_id, person_id, sentence_id)
    WHERE kind <> 'nominal' GROUP BY page_id, person_id, kind
)
SELECT person_key, page_id, title, url, sentence,
    list([mentions.start_char - sentences.start_char, mentions.end_char - sentences.start_char]) AS spans
FROM chosen_sentences
JOIN mentions USING (page_id, person_id, sentence_id)
JOIN (FROM gendered_sentences WHERE domain = $domain) AS sentences USING (page_id, person_id, sentence_id)
JOIN (SELECT page_id, title, url FROM pages WHERE domain = $domain) USING (page_id)
GROUP BY person_key, page_id, title, url, sentence, sentence_id, gender_rank
ORDER BY gender_rank, page_id, sentence_id
