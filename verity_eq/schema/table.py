"""Table declarations and shared columns. DDL, comments, checks, Dagster metadata and docs derive from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from verity_eq.schema.constants import ALL

PRIVATE_SCHEMA = "internal"


class Column(NamedTuple):
    name: str
    type: str
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    description: str  # Starts with "One row per".
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    public: bool = True
    view: str | None = None  # The defining query, if the table is a view.

    @property
    def qualified_name(self) -> str:
        """The name with its schema, such as `main.pages`."""
        return f"{'main' if self.public else PRIVATE_SCHEMA}.{self.name}"

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def has_columns(self, *names: str) -> bool:
        return set(self.column_names).issuperset(names)


class Partition(NamedTuple):
    domain: str
    vertical: str  # `ALL` in a partition that stands for a whole domain.

    def __str__(self) -> str:
        return self.domain if self.vertical == ALL else f"{self.domain}/{self.vertical}"

    def get_domain_partition(self) -> Partition:
        return Partition(self.domain, ALL)


UNPARTITIONED = Partition("", "")  # The key of the state of an asset without partitions.


def list_domains(partitions: Iterable[Partition]) -> list[str]:
    return sorted({partition.domain for partition in partitions})


DOMAIN = Column("domain", "VARCHAR", "The publisher.")
VERTICAL = Column("vertical", "VARCHAR", "The page's IAB 2.0 tier-1 name, or `Unclassified`.")
PAGE_ID = Column("page_id", "VARCHAR", "A hash of the normalised URL, or of the domain and text where there is none.")
PERSON_ID = Column("person_id", "INTEGER", "The person, unique within the page.")
SENTENCE_ID = Column("sentence_id", "INTEGER", "The sentence, unique within the page.")
START_CHAR = Column("start_char", "INTEGER", "Where it starts in `pages.text`, in code points from 0.")
END_CHAR = Column("end_char", "INTEGER", "Where it ends in `pages.text`, exclusive.")
GENDER = Column("gender", "VARCHAR", "`female`, `male`, `nonbinary` or `unknown`, as the domain's pages present them.")
SENTIMENT = Column("sentiment", "VARCHAR", "`negative`, `neutral` or `positive`, toward the person in the sentence.")
TEXT_HASH = Column("text_hash", "VARCHAR", "A hash of the text of the page.")
