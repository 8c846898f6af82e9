-- Real stories share paragraphs too, so the number of pages that makes one boilerplate depends on its wording.
WITH offsets AS NOT MATERIALIZED (
    FROM paragraphs WHERE domain IN (SELECT domain FROM current_batch)
), repeated_lines AS MATERIALIZED (
    -- Versions of one story share their first line, and count as one story.
    SELECT domain, line_hash, count(DISTINCT page_id) AS page_count, count(DISTINCT first_line_hash) AS story_count,
        bool_and(end_char >= text_length - 2) AS is_footer,
        min({page_id: page_id, span: [start_char, end_char]}) AS example
    FROM offsets SEMI JOIN (SELECT domain, line_hash FROM offsets GROUP BY ALL HAVING count(*) > 1)
        USING (domain, line_hash)
    GROUP BY ALL HAVING page_count > 1
), classified_lines AS (
    SELECT domain, line_hash, page_count, story_count, is_footer,
        regexp_matches(line, '["“”]|\b(said|says|told|added)\b') AS has_speech,
        regexp_matches(line, concat_ws('|',
            -- Promotions.
            '(?i)(^|[.!?:] )\W*(please )?(sign up|subscribe|donate|click here|read more|listen to|support (our|us))\b',
            '\b(our|daily|morning|evening|weekly|free) (\w+ )?(newsletter|podcast)\b|\byour inbox\b',
            '\b(follow|contact|e-?mail|reach|write to) .{1,60}(\b(on|at) (twitter|x|facebook|instagram|bluesky)\b|@\w)',
            -- Credits and biographies.
            '\bcontributed (to this|reporting)\b|\bcan be (reached|contacted)\b|^\W*contributing:|\ball rights reserved',
            '^\W*((additional )?reporting|analysis|written|edited|editing) by\b|\bviews expressed\b',
            '^\W*((?-i:\p{Lu})\S* ){2,4}is [^.]{0,60}\b(reporter|correspondent|columnist|editor|writer|contributor|'
                || 'journalist|author of)\b',
            -- Corrections.
            '^\W*(corrections?|clarifications?|editor.s note)\b|\b(earlier|previous) version of this\b',
            '\bthis (article|story|post) (was|has been) (amended|corrected|updated|(first|originally) published)'
        )) AS has_cue
    FROM (
        SELECT repeated_lines.*, trim(text[example.span[1] + 1:example.span[2]]) AS line
        FROM repeated_lines JOIN pages ON pages.domain = repeated_lines.domain AND page_id = example.page_id
    )
    WHERE regexp_matches(line, '\pL')
), occurrences AS (
    SELECT *, sum(end_char - start_char) OVER (PARTITION BY page_id) / (text_length - title_length) AS repeated_share
    FROM offsets JOIN classified_lines USING (domain, line_hash)
    JOIN (SELECT domain, count(*) AS domain_page_count FROM pages GROUP BY domain) USING (domain)
    WHERE has_cue OR story_count >= CASE
        WHEN has_speech THEN 10 WHEN is_footer AND 2 * page_count > domain_page_count THEN 3 ELSE 5
    END
)
-- A page that consists of shared paragraphs keeps them: there they are the story.
SELECT domain, vertical, page_id, start_char, end_char FROM occurrences WHERE has_cue OR repeated_share < 0.9
ORDER BY domain, page_id, start_char
