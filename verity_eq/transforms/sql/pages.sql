SELECT domain, vertical, page_id, url, title, text, published, iab_v1, vertical_confidence, text_hash,
    intake.section, intake.byline, intake.authors
FROM in_batch(assigned_pages) JOIN intake USING (domain, page_id, text_hash)
ORDER BY domain, vertical, page_id
