"""Files that are one page without a URL. An edit changes the page id, so the path identifies the earlier version."""

# It runs after `ingested_pages` is filled. An unpublished file has no domain, and leaves every domain that holds it.
# Files with equal text share a page, which stays while any of them has that text.
REPLACE_DOCUMENTS_SQL = """
    CREATE OR REPLACE TEMP TABLE earlier_documents AS
    SELECT documents.*, staged.page_id AS new_page_id FROM documents JOIN staged_records AS staged USING (document_key)
    WHERE coalesce(staged.domain = documents.domain, true);

    DELETE FROM documents WHERE (domain, document_key) IN (SELECT domain, document_key FROM earlier_documents);
    INSERT INTO documents BY NAME
    SELECT domain, document_key, arg_max(page_id, serial) AS page_id FROM staged_records
    WHERE document_key IS NOT NULL AND page_id IN (SELECT page_id FROM ingested_pages) GROUP BY ALL;

    DELETE FROM intake WHERE page_id IN (
        SELECT page_id FROM earlier_documents
        EXCEPT SELECT page_id FROM documents EXCEPT SELECT page_id FROM ingested_pages
    );
    UPDATE ingested_pages SET outcome = 'changed'
    WHERE outcome = 'new' AND page_id IN (SELECT new_page_id FROM earlier_documents);
"""
