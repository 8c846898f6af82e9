"""Records that delete a stored page, and records that must not replace one."""

from verity_eq.sources import PageRecord, SkippedRecord
from verity_eq.sources.records import NOT_PUBLISHED

# Columns that these rules add to `staged_records`.
WITHDRAWAL_COLUMNS = {"withdrawn_id": "VARCHAR", "text_length": "BIGINT", "is_summary": "BOOLEAN"}

# A summary loses to a version that is over a tenth longer, whichever arrives first.
REJECT_SUMMARIES_SQL = """
    UPDATE staged_records SET reason = 'summary of a stored article'
    FROM (
        SELECT page_id AS id, max(text_length) AS max_length FROM (
            SELECT page_id, text_length FROM staged_records WHERE reason IS NULL AND NOT is_summary
            UNION ALL
            SELECT page_id, length(text) FROM intake
            WHERE page_id IN (SELECT page_id FROM staged_records WHERE is_summary)
        ) GROUP BY page_id
    ) WHERE page_id = id AND is_summary AND reason IS NULL AND max_length > 1.1 * text_length;
"""
# A withdrawal is a version of its page: it overrides earlier records, and a later record overrides it.
# A draft beside the published page in one source is a pending edit, and withdraws nothing.
APPLY_WITHDRAWALS_SQL = f"""
    UPDATE staged_records SET withdrawn_id = NULL
    WHERE reason = '{NOT_PUBLISHED}'
        AND (withdrawn_id, source) IN (SELECT page_id, source FROM staged_records WHERE reason IS NULL);

    UPDATE staged_records SET reason = 'replaced by a later version', detail = 'It is withdrawn at ' || last_location
    FROM (
        SELECT withdrawn_id AS id, max(serial) AS last_serial,
            arg_max(source || ':' || position, serial) AS last_location
        FROM staged_records WHERE withdrawn_id IS NOT NULL GROUP BY withdrawn_id
    ) WHERE page_id = id AND serial < last_serial AND reason IS NULL;

    CREATE OR REPLACE TEMP TABLE withdrawn_pages AS
    SELECT page_id FROM intake WHERE page_id IN (SELECT withdrawn_id FROM staged_records)
    EXCEPT SELECT page_id FROM staged_records WHERE reason IS NULL;

    UPDATE staged_records SET detail = concat_ws('; ', detail, 'the stored page was deleted')
    WHERE withdrawn_id IN (FROM withdrawn_pages);
    DELETE FROM intake WHERE page_id IN (FROM withdrawn_pages);
"""


def get_withdrawal_values(record: PageRecord | SkippedRecord) -> dict[str, object]:
    if isinstance(record, SkippedRecord):
        return {"withdrawn_id": record.page_id if record.is_withdrawn else None}
    return {"text_length": len(record.text), "is_summary": record.is_summary}
