SELECT DISTINCT ON (page_id, author_key) * EXCLUDE (byline_name), name_key(name) AS author_key
FROM (
    SELECT domain, vertical, page_id, unnest(authors) AS byline_name
    FROM in_batch(pages)
) JOIN resolved_authors USING (domain, byline_name)
ORDER BY page_id, author_key, byline_name
