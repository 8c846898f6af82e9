"""The report's comparisons of each descriptor's people with the others: tests, words, scores and sentences."""

import polars as pl

from verity_eq.analysis.builders import TableRows
from verity_eq.analysis.comparisons import Row
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.descriptor_groups import BY_DESCRIPTOR, GROUP_USES_SQL, OBSERVATIONS_SQL
from verity_eq.analysis.descriptor_tables import load_group_uses
from verity_eq.analysis.measure_samples import THEME_MEASURE_PREFIX, VOCABULARY_MEASURE
from verity_eq.analysis.measures import EVIDENCE_SQL
from verity_eq.analysis.similarity import rank_words
from verity_eq.report.claims import describe_fragility, describe_vocabulary, fill_sentence, format_values
from verity_eq.report.clouds import lay_out_clouds
from verity_eq.report.embedded_tables import KeyedRows
from verity_eq.report.evidence import FINDING_LIST_SIZE, SPAN_COLUMNS, VERTICAL_LIST_SIZE, sample_excerpts
from verity_eq.report.wording import get_measure_label
from verity_eq.schema import descriptor_tables as tables
from verity_eq.schema.constants import ALL

MAX_SENTENCE_BYTES = 600_000
# A report omits these when they are empty, so that it is the same whichever domains share its batch.
OPTIONAL_TABLE_NAMES = ("descriptorFindings", "descriptorWords", "descriptorScores", "descriptorSentences")
WORD_LIST_SIZES = {tables.DESCRIBED_GROUP: 10, tables.OTHER_GROUP: 2}  # Sentences per word and sentiment.

GROUP_KEY = ("descriptor", "person_group")
# A list's `measure` is `DESCRIPTOR/GROUP/NAME`, where `NAME` is a tested measure, `patient` or
# `word:SENTIMENT:ADJECTIVE`.
_SPANS_SQL = f"""
    WITH observations AS MATERIALIZED (
        SELECT descriptor, person_group, page_id, person_id FROM ({OBSERVATIONS_SQL})
    ), group_uses AS MATERIALIZED ({GROUP_USES_SQL})
    SELECT descriptor || '/' || person_group || '/' || list_name AS measure, {SPAN_COLUMNS} FROM (
        SELECT *, measure AS list_name FROM ({EVIDENCE_SQL}) JOIN observations USING (page_id, person_id)
        UNION ALL BY NAME
        SELECT *, role AS list_name FROM (FROM person_verbs WHERE counted AND NOT speech AND {{scope}})
        JOIN observations USING (page_id, person_id) WHERE role = 'patient'
        UNION ALL BY NAME
        SELECT *, unnest(['{VOCABULARY_MEASURE}', '{THEME_MEASURE_PREFIX}' || theme]) AS list_name
        FROM group_uses SEMI JOIN observations USING (descriptor, page_id, person_id)
        UNION ALL BY NAME
        SELECT *, 'word:' || sentiment || ':' || adjective AS list_name FROM group_uses
    )
"""
# People who act less than the others are shown by the verbs that act on them.
_LIST_NAME = pl.when(pl.col("difference") < 0, measure="agent").then(pl.lit("patient")).otherwise("measure")
# A list is one sample of its group, whatever the people's genders.
_PEOPLE_SQL = f"SELECT page_id, person_id, person_key, '{ALL}' AS gender, name FROM people WHERE {{scope}}"


class DescriptorTables:
    """Requires at least one row of `descriptor_findings` in `inputs`."""

    def __init__(self, dataset: AnalysisDataset, inputs: TableRows) -> None:
        self._inputs, self._findings = inputs, inputs[tables.DESCRIPTOR_FINDINGS].with_columns(list_name=_LIST_NAME)
        self.domains = self._findings["domain"].unique().sort().to_list()
        self._dataset = dataset.replace_domains(self.domains)
        self._ranked_words = rank_words(load_group_uses(self._dataset), BY_DESCRIPTOR)
        self._words = lay_out_clouds(self._ranked_words, BY_DESCRIPTOR)

    def get_tables(self) -> dict[str, KeyedRows]:
        findings = self._findings.sort("fragile", "p_value", "descriptor", "measure", nulls_last=True)
        texts = pl.DataFrame(
            [_describe_test(test) for test in findings.iter_rows(named=True)],
            schema=dict.fromkeys(("label", "claim", "caveat"), pl.String),
            orient="row",
        )
        top_key = tables.DESCRIPTOR_TOP_ADJECTIVES.key
        top_words = self._inputs[tables.DESCRIPTOR_TOP_ADJECTIVES].select(*top_key, "exclusive")
        words = self._words.join(top_words, on=top_key, how="left", maintain_order="left")
        return {
            "descriptorFindings": KeyedRows(findings.with_columns(texts)),
            "descriptorWords": KeyedRows(words, (*GROUP_KEY, "sentiment")),
            "descriptorScores": KeyedRows(self._inputs[tables.DESCRIPTOR_SCORES], ("descriptor", "sentiment")),
        }

    def select_excerpts(self, byte_budgets: pl.Expr) -> pl.DataFrame:
        """Return excerpts with `descriptor`, `person_group` and `list_name`, for each test and displayed word."""
        test_lists = (
            self._findings.filter(pl.col("verdict") != "too-few")
            .join(pl.DataFrame({"person_group": BY_DESCRIPTOR.names}), how="cross")
            .select(
                "domain",
                *GROUP_KEY,
                "list_name",
                size=pl.when(verdict="differs").then(FINDING_LIST_SIZE).otherwise(VERTICAL_LIST_SIZE),
            )
        )
        word_lists = (
            self._ranked_words.filter(pl.col("sentiment") != ALL)
            .join(self._words, on=["domain", *GROUP_KEY, "adjective"], how="semi")
            .select(
                "domain",
                *GROUP_KEY,
                list_name=pl.concat_str(pl.lit("word"), "sentiment", "adjective", separator=":"),
                size=pl.col("person_group").replace_strict(WORD_LIST_SIZES, return_dtype=pl.Int32),
            )
        )
        lists = pl.concat([test_lists, word_lists]).with_columns(
            measure=pl.concat_str(*GROUP_KEY, "list_name", separator="/"), list_vertical=pl.lit(ALL)
        )
        byte_budgets = byte_budgets.clip(upper_bound=MAX_SENTENCE_BYTES)
        excerpts = sample_excerpts(self._dataset, lists, byte_budgets, _SPANS_SQL, _PEOPLE_SQL)
        return excerpts.join(lists, on=["domain", "measure"], maintain_order="left")


def _describe_test(test: Row) -> tuple[str, str | None, str | None]:
    """Return the measure's label, and the sentence and the caveat of a finding."""
    measure = test["measure"]
    if test["verdict"] != "differs":
        return get_measure_label(measure), None, None
    nouns = {tables.DESCRIBED_GROUP: f"people described as {test['descriptor']}", tables.OTHER_GROUP: "other people"}
    if measure == VOCABULARY_MEASURE:
        sentence = describe_vocabulary(test, list(nouns.values()))
    else:
        values = format_values(measure, {group: test[f"{group}_value"] for group in nouns}, nouns)
        sentence = fill_sentence(measure, values)
    claim = f"Among people with similar coverage, {sentence}."
    return get_measure_label(measure), claim, " ".join(describe_fragility(test))
