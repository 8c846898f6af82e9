"""Selection of the sentences behind each measure of people, verb and noun. DuckDB samples them."""

import polars as pl

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.measure_summaries import TERM_SPANS_SQL
from verity_eq.analysis.measures import EVIDENCE_SQL, QUOTE_LENGTH_MEASURE
from verity_eq.report.excerpts import MAX_CONTEXT_CHARACTERS, add_excerpts, limit_excerpts
from verity_eq.schema.constants import ALL

MAX_EVIDENCE_BYTES = 1_200_000
# Sentences in one gender's list. Under a tight budget, lists shrink in proportion.
FINDING_LIST_SIZE, MEASURE_LIST_SIZE, VERTICAL_LIST_SIZE, TERM_LIST_SIZE = 50, 20, 8, 5

SPAN_COLUMNS = "domain, vertical, page_id, person_id, sentence_id, start_char, end_char"
_SPANS_SQL = f"""
    SELECT measure, {SPAN_COLUMNS} FROM ({EVIDENCE_SQL})
    UNION ALL SELECT kind || ':' || term, {SPAN_COLUMNS} FROM ({TERM_SPANS_SQL})
"""
_PEOPLE_SQL = """
    SELECT page_id, person_id, person_key, gender, name FROM people
    WHERE NOT credit AND gender <> 'unknown' AND {scope}
"""
# `$spans` and `$people` stand for queries like those above.
# A list has one span per person and page. People come in a fixed pseudorandom order, each once before any repeats.
_EVIDENCE = f"""
    WITH lists AS MATERIALIZED (
        SELECT unnest(from_json(
            $lists, '[{{{{"domain": "VARCHAR", "list_vertical": "VARCHAR", "measure": "VARCHAR", "size": "INTEGER"}}}}]'
        ), recursive := true)
    ), first_spans AS (
        SELECT domain, vertical, measure, page_id, person_id,
            unnest(min(struct_pack(start_char, end_char, sentence_id)))
        FROM ($spans) SEMI JOIN lists USING (domain, measure)
        GROUP BY domain, vertical, measure, page_id, person_id
    ), listed_spans AS (
        SELECT *, row_number() OVER (
            PARTITION BY domain, list_vertical, measure, person_key ORDER BY hash(page_id), page_id, person_id
        ) AS index_in_person
        FROM (SELECT *, unnest([vertical, '{ALL}']) AS list_vertical FROM first_spans)
        JOIN lists USING (domain, list_vertical, measure)
        JOIN ($people) USING (page_id, person_id)
        QUALIFY index_in_person <= size
    ), sample AS (
        SELECT {SPAN_COLUMNS}, measure, gender, name, min(index / size) AS priority,
            coalesce(min(index) FILTER (list_vertical = '{ALL}'), {FINDING_LIST_SIZE} + min(index)) AS display_index
        FROM (
            SELECT *, row_number() OVER (
                PARTITION BY domain, list_vertical, measure, gender
                ORDER BY index_in_person, hash(person_key, measure), page_id, person_id
            ) AS index
            FROM listed_spans QUALIFY index <= size
        ) GROUP BY ALL
    ), excerpts AS (
        SELECT sample.*, sentence, sample.start_char - s.start_char AS start
        FROM sample JOIN (FROM gendered_sentences WHERE {{scope}}) AS s USING (page_id, person_id, sentence_id)
        UNION ALL BY NAME
        -- A quotation can cover several sentences, so its context is its paragraph.
        SELECT * EXCLUDE (head, tail) REPLACE (-1 - start_char AS sentence_id), head || tail AS sentence,
            length(head) AS start
        FROM (
            SELECT sample.*,
                regexp_extract(text[greatest(start_char - $context, 1):start_char], '[^\\n]*$') AS head,
                text[start_char + 1:end_char]
                    || regexp_extract(text[end_char + 1:end_char + $context + 1], '^[^\\n]*') AS tail
            FROM sample JOIN (SELECT page_id, text FROM pages WHERE {{scope}}) USING (page_id) WHERE sentence_id IS NULL
        )
    )
    SELECT *, start + end_char - start_char AS "end" FROM excerpts ORDER BY priority, measure, page_id, person_id
"""


def select_evidence(
    dataset: AnalysisDataset, measures: pl.DataFrame, terms: pl.DataFrame, byte_budgets: pl.Expr
) -> pl.DataFrame:
    """Return excerpts for the displayed `measures` and `terms`. A term's `measure` is `KIND:TERM`."""
    measure, vertical = pl.col("measure"), pl.col("vertical")
    measure_lists = measures.select(
        "domain",
        measure.replace(QUOTE_LENGTH_MEASURE, "quoted"),  # They have the same spans.
        list_vertical=vertical,
        size=pl.when("has_finding")
        .then(FINDING_LIST_SIZE)
        .when(vertical == ALL)
        .then(MEASURE_LIST_SIZE)
        .otherwise(VERTICAL_LIST_SIZE),
    )
    term_lists = terms.select(
        "domain", measure=pl.concat_str("kind", "term", separator=":"), list_vertical=vertical, size=TERM_LIST_SIZE
    )
    lists = pl.concat([measure_lists, term_lists]).group_by("domain", "measure", "list_vertical").max()
    return sample_excerpts(dataset, lists, byte_budgets.clip(upper_bound=MAX_EVIDENCE_BYTES), _SPANS_SQL, _PEOPLE_SQL)


def sample_excerpts(
    dataset: AnalysisDataset, lists: pl.DataFrame, byte_budgets: pl.Expr, spans_sql: str, people_sql: str
) -> pl.DataFrame:
    """Return up to `size` excerpts per gender for each `domain`, `list_vertical` and `measure` of `lists`."""
    query = _EVIDENCE.replace("$spans", spans_sql).replace("$people", people_sql)
    rows = dataset.run_query(query, {"lists": lists.write_json(), "context": MAX_CONTEXT_CHARACTERS})
    excerpts = limit_excerpts(add_excerpts(rows, dataset.pages), byte_budgets, "name", "measure", "vertical")
    return excerpts.sort("display_index", "page_id", "person_id", "measure")
