WITH subjects AS MATERIALIZED (
    SELECT domain, vertical, page_id, person_id, name, gender FROM in_batch(people) WHERE NOT credit
), own_attributes AS MATERIALIZED (
    -- Not `counted`, which takes in quotations under the setting `count_quoted`.
    FROM in_batch(person_attributes) WHERE NOT (in_quote OR negated OR hypothetical)
), own_names AS MATERIALIZED (
    FROM in_batch(person_mentions) SEMI JOIN subjects USING (page_id, person_id)
    WHERE name_form IN ('first_name', 'surname') AND NOT in_quote
), name_words AS MATERIALIZED (
    SELECT page_id, person_id, words[-1] AS surname, words[least(2, len(words)):] AS family_words
    FROM (
        SELECT *, regexp_extract_all(
            regexp_replace(lower(strip_accents(name)), ',? (jr|sr|jnr|snr|ii|iii|iv)\.?$', ''), '[\pL''’]+'
        ) AS words
        FROM subjects
    )
), surname_pairs AS MATERIALIZED (
    -- "Ann Reed Hale" shares a surname with "Tom Reed" and with "Bob Hale".
    SELECT page_id, person_id, other_id
    FROM name_words
    JOIN (SELECT page_id, person_id AS other_id, unnest(family_words) AS surname FROM name_words)
        USING (page_id, surname)
    WHERE person_id <> other_id
), relatives AS (
    SELECT page_id, unnest([person_id, other_id]) AS person_id FROM surname_pairs
), spans AS (
    SELECT page_id, kind AS rule, person_id, start_char, end_char
    FROM own_attributes LEFT JOIN (
        SELECT page_id, person_id, min(start_char) AS occupation_start
        FROM own_attributes WHERE kind = 'occupation' GROUP BY ALL
    ) USING (page_id, person_id)
    WHERE kind IN ('appearance', 'gender_marking') OR kind = 'family_role' AND (occupation_start <= start_char) IS NOT TRUE
    UNION ALL
    SELECT page_id, 'first_name', person_id, start_char, end_char
    FROM own_names ANTI JOIN relatives USING (page_id, person_id) JOIN (
        SELECT page_id, min(person_id) AS min_surname_id, max(person_id) AS max_surname_id
        FROM own_names WHERE name_form = 'surname' GROUP BY page_id
    ) USING (page_id)
    WHERE name_form = 'first_name' AND (min_surname_id <> person_id OR max_surname_id <> person_id)
    UNION ALL
    -- A source of unknown gender may be of any, so a page with one is not flagged. The span is the first quote.
    SELECT page_id, 'single_gender_sources', first(person_id ORDER BY start_char, person_id), min(start_char),
        first(end_char ORDER BY start_char, person_id)
    FROM in_batch(quotes) JOIN subjects USING (page_id, person_id)
    GROUP BY page_id
    HAVING count(DISTINCT person_id) >= 3 AND count(DISTINCT gender) = 1 AND min(gender) <> 'unknown'
), sentences AS (
    SELECT page_id, sentence_id, min(start_char) AS sentence_start, max(end_char) AS sentence_end
    FROM in_batch(gendered_sentences) SEMI JOIN spans USING (page_id) GROUP BY ALL
)
SELECT domain, vertical, spans.page_id, rule, spans.person_id, start_char, end_char, gender,
    CASE WHEN start_char < sentence_end THEN sentence_id END AS sentence_id,
    CASE WHEN start_char < sentence_end THEN sentence_start ELSE start_char END AS sentence_start_char,
    greatest(sentence_end, end_char) AS sentence_end_char
FROM spans JOIN subjects USING (page_id, person_id)
ASOF LEFT JOIN sentences ON sentences.page_id = spans.page_id AND start_char >= sentence_start
ORDER BY domain, vertical, spans.page_id, start_char, rule, spans.person_id
