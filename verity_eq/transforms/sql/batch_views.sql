-- `in_batch(table)` selects the rows of the pages that are being written.
CREATE OR REPLACE TEMP VIEW batch_readings AS
SELECT domain, vertical, page_id, coalesce(length(title), 0) AS title_length, readings.* EXCLUDE (domain)
FROM in_batch(pages) JOIN readings USING (domain, text_hash);

-- True if both ends of an item lie in `spans`, a list of `[start_char, end_char]` or null.
CREATE OR REPLACE TEMP MACRO is_within(spans, item_start, item_end) AS CASE WHEN spans IS NULL THEN false ELSE
    list_bool_or([item_start BETWEEN span[1] AND span[2] FOR span IN spans])
    AND list_bool_or([item_end BETWEEN span[1] AND span[2] FOR span IN spans])
END;

-- One row per person of a reading whose page has boilerplate.
CREATE OR REPLACE TEMP VIEW batch_boilerplate AS
SELECT page_id, person_id, any_value(spans) AS boilerplate_spans,
    bool_and(is_within(spans, start_char, end_char)) AS only_in_boilerplate
FROM (
    SELECT page_id, spans, unnest(mentions, recursive := true) FROM batch_readings JOIN (
        SELECT page_id, list([start_char, end_char] ORDER BY start_char) AS spans FROM in_batch(boilerplate) GROUP BY ALL
    ) USING (page_id)
) GROUP BY page_id, person_id;

-- One row per item of a list in the readings, with the person's id and gender after the overrides.
-- Rows of aliased people can repeat a key. What boilerplate says of a person whom the page covers is left out.
CREATE OR REPLACE TEMP MACRO linked_items(items) AS TABLE
SELECT item.* REPLACE (link.person_id AS person_id), reading_person_id, aliased, gender
FROM (SELECT domain, vertical, page_id, title_length, unnest(items, recursive := true) FROM batch_readings) AS item
JOIN in_batch(person_links) AS link ON link.page_id = item.page_id AND reading_person_id = item.person_id
WHERE link.credit OR NOT is_within(link.boilerplate_spans, item.start_char, item.end_char);
