"""The measures of people, as SQL: from the spans that each counts, to values per page and per person.

Each query has the `{scope}` placeholder of `AnalysisDataset.run_query`, and leaves out credits.
"""

ATTRIBUTE_MEASURES = ("family_role", "age", "appearance", "gender_marking", "occupation")
QUOTE_LENGTH_MEASURE = "quote_length"  # The one measure that is not a share.
TESTED_MEASURES = (
    *ATTRIBUTE_MEASURES,
    *("first_name", "quoted", QUOTE_LENGTH_MEASURE, "negative_sentiment", "positive_sentiment", "agent"),
)
NOUN_MEASURE, NOUN_THEME_MEASURE_PREFIX = "descriptive_noun", "noun_theme:"  # Described, and too sparse to test.

# A sentence counts as negative or positive only from this probability on, since the model's less confident labels
# often fall on neutral sentences. `benchmarks/sentiment_threshold.py` measures the precision at each threshold.
MIN_SENTIMENT_CONFIDENCE = 0.98

# Half an octave of a person's pages: 1, 2, 3, 4-5, 6-7, 8-11, 12-15, 16-22 and so on.
COVERAGE_SQL = "floor(log2(page_count::DOUBLE * page_count))::INTEGER"

_COMMON_TABLES = f"""
    page_people AS MATERIALIZED (
        SELECT domain, vertical, page_id, person_id, person_key, gender, name FROM people WHERE NOT credit AND {{scope}}
    ), attribute_spans AS NOT MATERIALIZED (
        FROM person_attributes WHERE counted AND {{scope}}
    ), noun_spans AS (
        SELECT *, '{NOUN_THEME_MEASURE_PREFIX}' || theme AS measure FROM attribute_spans WHERE kind = '{NOUN_MEASURE}'
    ), quote_spans AS NOT MATERIALIZED (
        FROM quotes WHERE {{scope}}
    ), verb_spans AS NOT MATERIALIZED (
        SELECT *, role = 'agent' AS is_match FROM person_verbs WHERE counted AND NOT speech AND {{scope}}
    ), sentiment_labels AS NOT MATERIALIZED (
        SELECT page_id, person_id, sentence_id,
            CASE WHEN confidence >= {MIN_SENTIMENT_CONFIDENCE} THEN sentiment ELSE 'neutral' END AS label
        FROM sentiments WHERE {{scope}}
    ), name_parts AS (
        SELECT domain, person_key, page_id, person_id,
            p.name = split_part(i.name, ' ', 1) OR NOT contains(i.name, ' ') AS has_only_first_name,
            lower(string_split(regexp_replace(
                CASE WHEN contains(p.name, ' ') THEN p.name ELSE i.name END, ',? (Jr|Sr|II|III|IV)\\.?$', ''
            ), ' ')[-1]) AS surname
        FROM page_people AS p JOIN identities AS i USING (domain, person_key)
    ), name_spans AS (
        -- One-word names in the publisher's own words, after the full name.
        SELECT page_id, person_id, sentence_id, start_char, end_char, name_form = 'first_name' AS is_match
        FROM (FROM person_mentions WHERE name_form IN ('first_name', 'surname') AND NOT in_quote AND {{scope}})
        JOIN (
            SELECT page_id, person_id, min(start_char) AS introduction_char FROM person_mentions
            WHERE name_form = 'full' AND {{scope}} GROUP BY ALL
        ) USING (page_id, person_id)
        SEMI JOIN (
            FROM name_parts
            ANTI JOIN (
                SELECT domain, person_key FROM name_parts GROUP BY ALL HAVING avg(has_only_first_name::INTEGER) >= 0.5
            ) USING (domain, person_key)
            ANTI JOIN (
                SELECT page_id, surname FROM name_parts GROUP BY ALL HAVING min(person_key) <> max(person_key)
            ) USING (page_id, surname)
        ) USING (page_id, person_id)
        WHERE start_char > introduction_char
    )
"""
_SPAN_COLUMNS = "page_id, person_id, sentence_id, start_char, end_char"

# One row per measure and span that raises a person's value. `sentence_id` is null for a quotation.
EVIDENCE_SQL = f"""
    WITH {_COMMON_TABLES}
    SELECT domain, vertical, measure, page_id, person_id, person_key, gender, sentence_id, start_char, end_char
    FROM (
        SELECT kind AS measure, {_SPAN_COLUMNS} FROM attribute_spans
        UNION ALL SELECT measure, {_SPAN_COLUMNS} FROM noun_spans WHERE measure IS NOT NULL
        UNION ALL SELECT 'first_name', {_SPAN_COLUMNS} FROM name_spans WHERE is_match
        UNION ALL SELECT 'agent', {_SPAN_COLUMNS} FROM verb_spans WHERE is_match
        UNION ALL
        SELECT unnest(['quoted', '{QUOTE_LENGTH_MEASURE}']), page_id, person_id, NULL, start_char, end_char
        FROM quote_spans
        UNION ALL
        SELECT label || '_sentiment', {_SPAN_COLUMNS} FROM sentiment_labels
        JOIN (FROM gendered_sentences WHERE {{scope}}) USING (page_id, person_id, sentence_id) WHERE label <> 'neutral'
    ) JOIN page_people USING (page_id, person_id)
"""

_ATTRIBUTE_KINDS = (*ATTRIBUTE_MEASURES, NOUN_MEASURE)
_STATED_COLUMNS = ", ".join(f"max((kind = '{kind}')::INTEGER) AS stated_{kind}" for kind in _ATTRIBUTE_KINDS)
_PAGE_COUNTS = f"""
    {_COMMON_TABLES}, quoted_words AS (
        SELECT page_id, person_id,
            sum(len([
                word FOR word IN string_split(replace(text[start_char + 1:end_char], chr(10), ' '), ' ') IF word <> ''
            ])) AS words
        FROM (SELECT page_id, text FROM pages WHERE {{scope}}) JOIN quote_spans USING (page_id) GROUP BY ALL
    ), page_counts AS (
        SELECT domain, vertical, page_id, person_id, person_key, gender,
            -- The baseline method extracts no name forms, attributes or quotations, so their absence says nothing.
            (domain IN (SELECT domain FROM person_mentions WHERE name_form IS NOT NULL AND {{scope}}))::INTEGER
                AS pages,
            (words IS NOT NULL)::INTEGER AS quoting_pages, (uses_first_name IS NOT NULL)::INTEGER AS naming_pages,
            coalesce(uses_first_name::INTEGER, 0) AS first_name_pages,
            coalesce(COLUMNS('^stated_|^(words|negative|positive|sentences|agent_verbs|verbs)$'), 0)
        FROM page_people
        LEFT JOIN (
            SELECT page_id, person_id, {_STATED_COLUMNS} FROM attribute_spans GROUP BY ALL
        ) USING (page_id, person_id)
        LEFT JOIN quoted_words USING (page_id, person_id)
        LEFT JOIN (SELECT page_id, person_id, bool_or(is_match) AS uses_first_name FROM name_spans GROUP BY ALL)
            USING (page_id, person_id)
        LEFT JOIN (
            SELECT page_id, person_id, count_if(label = 'negative') AS negative,
                count_if(label = 'positive') AS positive, count(*) AS sentences
            FROM sentiment_labels GROUP BY ALL
        ) USING (page_id, person_id)
        LEFT JOIN (
            SELECT page_id, person_id, count_if(is_match) AS agent_verbs, count(*) AS verbs FROM verb_spans GROUP BY ALL
        ) USING (page_id, person_id)
    )
"""
# Each measure's numerator and denominator among the columns of `page_counts`.
_RATIOS = {
    **{kind: (f"stated_{kind}", "pages") for kind in _ATTRIBUTE_KINDS},
    "first_name": ("first_name_pages", "naming_pages"),
    "quoted": ("quoting_pages", "pages"),
    QUOTE_LENGTH_MEASURE: ("words", "quoting_pages"),
    "negative_sentiment": ("negative", "sentences"),
    "positive_sentiment": ("positive", "sentences"),
    "agent": ("agent_verbs", "verbs"),
}
_UNNEST_RATIOS = f"""
    unnest({list(_RATIOS)}) AS measure,
    unnest([{", ".join(count for count, _ in _RATIOS.values())}])::INTEGER AS count,
    unnest([{", ".join(total for _, total in _RATIOS.values())}])::INTEGER AS total
"""
_COUNT_COLUMNS = sorted({column for ratio in _RATIOS.values() for column in ratio})

# One row per measure, page and person to whom it applies there. A person's value is `sum(count) / sum(total)`.
PAGE_VALUES_SQL = f"""
    WITH {_PAGE_COUNTS}
    FROM (SELECT domain, vertical, page_id, person_id, person_key, gender, {_UNNEST_RATIOS} FROM page_counts)
    WHERE total > 0
"""

# One row per measure, vertical or `all`, and person. `stratum_vertical` and `coverage` define the person's stratum.
PERSON_VALUES_SQL = f"""
    WITH {_PAGE_COUNTS}, person_counts AS MATERIALIZED (
        SELECT domain, coalesce(vertical, 'all') AS vertical, person_key, gender, count(*) AS page_count,
            sum(COLUMNS({_COUNT_COLUMNS}))::INTEGER
        FROM page_counts GROUP BY domain, person_key, gender, ROLLUP (vertical)
    ), persons AS (
        SELECT domain, person_key, name, needs_review, main_vertical, coverage
        FROM (SELECT domain, person_key, {COVERAGE_SQL} AS coverage FROM person_counts WHERE vertical = 'all')
        JOIN (
            SELECT domain, person_key, arg_min(vertical, (-page_count, vertical)) AS main_vertical
            FROM person_counts WHERE vertical <> 'all' GROUP BY ALL
        ) USING (domain, person_key)
        JOIN identities USING (domain, person_key)
    ), person_nouns AS (
        SELECT p.domain, coalesce(p.vertical, 'all') AS vertical, person_key, p.gender, list(measure) AS measures
        FROM noun_spans JOIN page_people AS p USING (page_id, person_id)
        GROUP BY p.domain, person_key, p.gender, ROLLUP (p.vertical)
    )
    SELECT * EXCLUDE (main_vertical), if(vertical = 'all', main_vertical, vertical) AS stratum_vertical
    FROM (
        SELECT domain, vertical, person_key, gender, name, needs_review, main_vertical, coverage, {_UNNEST_RATIOS}
        FROM person_counts JOIN persons USING (domain, person_key)
        UNION ALL
        SELECT domain, vertical, person_key, gender, name, needs_review, main_vertical, coverage, measure,
            len([other FOR other IN measures IF other = measure]), len(measures)
        FROM person_nouns JOIN persons USING (domain, person_key)
        JOIN (SELECT DISTINCT domain, vertical, unnest(measures) AS measure FROM person_nouns) USING (domain, vertical)
        WHERE measure IS NOT NULL
    ) WHERE total > 0
"""

# The rows of `measure_samples`: people who are alike in everything that a test uses become one row.
MEASURE_SAMPLES_SQL = f"""
    SELECT domain, vertical, measure, stratum_vertical, coverage, gender, needs_review, count / total AS value,
        count(*)::INTEGER AS people, sum(total)::INTEGER AS uses, min(name) AS name
    FROM ({PERSON_VALUES_SQL}) GROUP BY ALL
"""
