"""The function that computes each presence table, for the warehouse and for a period alike."""

from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from verity_eq.analysis import presence
from verity_eq.analysis.builders import TableRows, conform_to_schema
from verity_eq.analysis.dataset import AnalysisDataset, Period
from verity_eq.analysis.organizations import compute_organization_presence
from verity_eq.analysis.scorecard import Targets, compute_scorecard
from verity_eq.schema import presence_tables as tables
from verity_eq.schema.table import Table

DEFAULT_MIN_AUTHOR_PAGES = 10


@dataclass(frozen=True)
class PresenceOptions:
    min_author_pages: int = DEFAULT_MIN_AUTHOR_PAGES
    targets: Targets = field(default_factory=dict)
    previous_period: Period | None = None  # As in `describe_periods`.


_FUNCTIONS: dict[Table, Callable[[AnalysisDataset, PresenceOptions], pl.DataFrame]] = {
    tables.PRESENCE: lambda dataset, _: presence.compute_presence(dataset),
    tables.DESK_PRESENCE: lambda dataset, _: presence.compute_desk_presence(dataset),
    tables.TOPIC_PRESENCE: lambda dataset, _: presence.compute_topic_presence(dataset),
    tables.AUTHOR_PRESENCE: lambda dataset, options: presence.compute_author_presence(
        dataset, options.min_author_pages
    ),
    tables.AUTHOR_GENDER_PRESENCE: lambda dataset, options: presence.compute_author_gender_presence(
        dataset, options.min_author_pages
    ),
    tables.ORGANIZATION_PRESENCE: lambda dataset, _: compute_organization_presence(dataset),
    tables.SCORECARD: lambda dataset, options: compute_scorecard(dataset, options.targets, options.previous_period),
}


def compute_presence_tables(
    dataset: AnalysisDataset, options: PresenceOptions, selection: tuple[Table, ...] = tables.PRESENCE_TABLES
) -> TableRows:
    return conform_to_schema({table: _FUNCTIONS[table](dataset, options) for table in selection})
