"""What a run tells the user at its end."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verity_eq.ingestion.forgetting import ForgetResult
from verity_eq.ingestion.skipped_pages import IngestionCounts
from verity_eq.terminal import format_count

MAX_LISTED_NAMES = 5


@dataclass(frozen=True)
class RunSummary:
    counts: IngestionCounts
    forget_result: ForgetResult
    annotated_page_count: int
    rewritten_partition_count: int
    partition_count: int
    unmapped_sections: Mapping[str, int]  # Given verticals that were left to the classifier, with their page counts.
    unmatched_overrides: Sequence[str]
    finding_lines: Sequence[str]
    damaged_snapshot: Path | None
    snapshot: Path
    report: Path

    def format_lines(self) -> Iterator[str]:
        yield from self._format_counts()
        yield from self._format_forget_result()
        if self.unmapped_sections:
            names = sorted(self.unmapped_sections, key=lambda name: (-self.unmapped_sections[name], name))
            listed = _join_first_names([f"{name[:40]!r} ({self.unmapped_sections[name]:,})" for name in names])
            yield f"Left to the classifier, as no known vertical: {listed}. Map them under [sections] in the settings."
        if self.unmatched_overrides:
            listed = _join_first_names(self.unmatched_overrides)
            yield f"The overrides match nobody named {listed}. Spell each as in `people.name`."
        if self.rewritten_partition_count:
            yield (
                f"The models read {format_count(self.annotated_page_count, 'page')}, and "
                f"{format_count(self.rewritten_partition_count, 'partition')} changed. "
                f"The home holds {self.partition_count:,}."
            )
        else:
            yield "No partition was out of date."
        if self.damaged_snapshot:
            yield f"{self.snapshot.name} was damaged, and has been rebuilt. The old file is {self.damaged_snapshot}."
        yield from self.finding_lines
        yield f"Tables: {self.snapshot}"
        yield f"Report: {self.report}"

    def _format_counts(self) -> Iterator[str]:
        counts = self.counts
        if counts.total:
            yield (
                f"Read {format_count(counts.total, 'record')} = {counts.new:,} new + {counts.changed:,} changed "
                f"+ {counts.unchanged:,} unchanged + {counts.skipped:,} skipped."
            )
        for reason, record_count, example in counts.skips:
            yield f"  {record_count:,} skipped: {reason} ({'first at ' if record_count > 1 else ''}{example})"
        for warning, page_count, example in counts.warnings:
            location = f"{'first at ' if page_count > 1 else ''}{example}"
            yield f"Warning for {format_count(page_count, 'page')}: {warning} ({location})"

    def _format_forget_result(self) -> Iterator[str]:
        if self.forget_result.page_count:
            yield f"Forgot {format_count(self.forget_result.page_count, 'page')}."
        for path in self.forget_result.deleted_files:
            yield f"Deleted {path}, which held a forgotten page. Its other pages stay in the home."
        for path in self.forget_result.kept_files:
            yield f"{path} still holds a forgotten page, and records that are not stored. Edit or delete it."


def _join_first_names(names: Sequence[str]) -> str:
    remainder = f" and {len(names) - MAX_LISTED_NAMES:,} more" if len(names) > MAX_LISTED_NAMES else ""
    return ", ".join(names[:MAX_LISTED_NAMES]) + remainder
