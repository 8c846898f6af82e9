"""The report's tables of adjectives, in the publisher's own voice and in quotations."""

import polars as pl

from verity_eq.analysis.builders import TableRows
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.findings import Row
from verity_eq.analysis.grouping import add_roll_up_rows
from verity_eq.analysis.measures import TESTED_MEASURES
from verity_eq.analysis.similarity import TOP_WORD_COUNT, rank_words, select_top_words
from verity_eq.analysis.summaries import compute_distinctive_words, compute_theme_shares
from verity_eq.report.clouds import build_cloud_words
from verity_eq.report.embedded_tables import KeyedRows
from verity_eq.report.examples import select_examples
from verity_eq.schema.analysis_tables import DISTINCTIVE_WORDS, THEME_SHARES
from verity_eq.schema.constants import ALL, BINARY_GENDERS, CELL

OWN_VOICE, QUOTED_VOICE, DESCRIPTOR_VOICE = "own", "quoted", "descriptor"
VIEW_KEY = ("vertical", "sentiment", "voice")  # The report's three menus.
GENDER_VIEW_KEY = (*VIEW_KEY, "gender")


class AdjectiveTables:
    def __init__(self, dataset: AnalysisDataset, inputs: TableRows) -> None:
        self._dataset = dataset
        self.own_uses, quoted_uses = (dataset.uses_with_sentences.filter(column) for column in ("counted", "quoted"))
        self._uses = _concat_voices(self.own_uses, quoted_uses)
        self._own_words = _build_word_tables(self.own_uses, inputs[THEME_SHARES], inputs[DISTINCTIVE_WORDS])
        # The warehouse summarizes counted uses only.
        quoted_words = _build_word_tables(
            quoted_uses, compute_theme_shares(quoted_uses), compute_distinctive_words(quoted_uses)
        )
        self._words = {name: _concat_voices(rows, quoted_words[name]) for name, rows in self._own_words.items()}

    def get_tables(self) -> dict[str, KeyedRows]:
        words = self._words
        return {
            "top": KeyedRows(words["top"].sort("rank", "gender"), VIEW_KEY),
            "clouds": KeyedRows(words["clouds"].drop("rank"), GENDER_VIEW_KEY),
            "themes": KeyedRows(words["themes"].sort("theme", "gender"), VIEW_KEY),
            "distinctive": KeyedRows(words["distinctive"].sort("rank").drop("log_odds", "rank"), GENDER_VIEW_KEY),
        }

    def select_examples(self, byte_budgets: pl.Expr) -> pl.DataFrame:
        descriptor_uses = _build_descriptor_uses(self._dataset.descriptors_with_sentences, self.own_uses)
        uses = pl.concat([self._uses, descriptor_uses], how="diagonal")
        displayed_words = _list_displayed_words(self._words, descriptor_uses)
        return select_examples(uses, displayed_words, self._dataset.pages, byte_budgets)

    def attach_cell_words(self, tests: pl.DataFrame) -> list[Row]:
        """Return the rows of `tests`. Adjective tests gain their cell's `ranked_words` and `distinctive_words`."""
        themes = self.own_uses.select("domain", "adjective", "theme").unique()
        ranked = self._own_words["ranked"].join(tests, on=CELL, how="semi").join(themes, on=["domain", "adjective"])
        distinctive = (
            self._own_words["distinctive"]
            .join(tests, on=CELL, how="semi")
            .with_columns(
                pl.when(pl.col("gender") == "female").then(f"female_{column}").otherwise(f"male_{column}").alias(column)
                for column in ("uses", "people")
            )
        )
        ranked_by_cell, distinctive_by_cell = (
            rows.sort("rank").rows_by_key(CELL, named=True) for rows in (ranked, distinctive)
        )
        rows = tests.to_dicts()
        for test in rows:
            if test["measure"] not in TESTED_MEASURES:
                cell = tuple(test[column] for column in CELL)
                test |= {"ranked_words": ranked_by_cell[cell], "distinctive_words": distinctive_by_cell.get(cell, [])}
        return rows


def _build_word_tables(
    uses: pl.DataFrame, theme_shares: pl.DataFrame, distinctive_words: pl.DataFrame
) -> dict[str, pl.DataFrame]:
    ranked_words = rank_words(add_roll_up_rows(uses, "vertical"))
    nonbinary_words = ranked_words.filter(pl.col("rank") <= TOP_WORD_COUNT, gender="nonbinary")
    # The report omits people of unknown gender here, and with them any theme that only they have in a cell.
    known_gender_shares = theme_shares.filter(pl.col("gender") != "unknown")
    return {
        "ranked": ranked_words,
        "top": pl.concat([select_top_words(ranked_words), nonbinary_words], how="diagonal"),
        "clouds": build_cloud_words(ranked_words),
        "themes": known_gender_shares.filter(pl.col("uses").sum().over(*CELL, "theme") > 0),
        "distinctive": distinctive_words,
    }


def _concat_voices(own_rows: pl.DataFrame, quoted_rows: pl.DataFrame) -> pl.DataFrame:
    frames = [own_rows.with_columns(voice=pl.lit(OWN_VOICE)), quoted_rows.with_columns(voice=pl.lit(QUOTED_VOICE))]
    return pl.concat(frames, how="diagonal_relaxed")


def _build_descriptor_uses(descriptors: pl.DataFrame, uses: pl.DataFrame) -> pl.DataFrame:
    """Return `descriptors` as uses, and the described people's adjectives under the voice `descriptor:WORD`."""
    person = ["page_id", "person_id"]
    as_uses = descriptors.with_columns(adjective="descriptor", sentiment=pl.lit(ALL), voice=pl.lit(DESCRIPTOR_VOICE))
    described_people = descriptors.select(*person, voice=f"{DESCRIPTOR_VOICE}:" + pl.col("descriptor")).unique()
    return pl.concat([as_uses, uses.join(described_people, on=person)], how="diagonal")


def _list_displayed_words(words: dict[str, pl.DataFrame], descriptor_uses: pl.DataFrame) -> pl.DataFrame:
    """Return each clickable word, with the view and gender under which it is displayed."""
    distinctive = words["distinctive"].drop("gender").join(pl.DataFrame({"gender": BINARY_GENDERS}), how="cross")
    frames = (words["top"], words["clouds"], distinctive, descriptor_uses)
    return pl.concat(rows.select("domain", *VIEW_KEY, "gender", "adjective") for rows in frames)
