"""The last step of a run: publish the snapshot, provided that every table is current and passes its checks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from verity_eq.context import PipelineContext
from verity_eq.errors import VerityError
from verity_eq.ingestion.vertical_assignment import count_unmapped_sections
from verity_eq.report.publish import INDEX_FILE_NAME, get_report_path
from verity_eq.runs.highlights import describe_findings
from verity_eq.runs.integrity import IntegrityCheck
from verity_eq.runs.lifecycle import Run
from verity_eq.runs.materialization import discard_page_states
from verity_eq.runs.staleness import AssetInfo
from verity_eq.runs.status import describe_stale_assets
from verity_eq.runs.summary import RunSummary
from verity_eq.schema.table import UNPARTITIONED, Partition
from verity_eq.warehouse.connection import open_read_only
from verity_eq.warehouse.database_files import compact_warehouse
from verity_eq.warehouse.snapshot import lock_snapshot, scrub_old_snapshots, write_publish_stamp

LARGE_SNAPSHOT_BYTES = 256 * 2**20


def require_current_assets(context: PipelineContext, assets: Sequence[AssetInfo]) -> None:
    if stale_assets := describe_stale_assets(context, assets):
        raise VerityError(
            f"Nothing was published, because these are out of date: {'; '.join(stale_assets)}. "
            "Materialize them and their downstream assets, or launch the job `refresh`."
        )


def require_passed_checks(context: PipelineContext, failures: Mapping[IntegrityCheck, Sequence[Partition]]) -> None:
    """Failing partitions are marked as stale, so that the next run rebuilds them."""
    descriptions = []
    for check, partitions in failures.items():
        if partitions:
            discard_page_states(context, check.asset, partitions)
            context.states.invalidate(check.asset.name, partitions)
            location = "" if partitions[0] == UNPARTITIONED else f" in {partitions[0]}"
            descriptions.append(f"{check.name} of `{check.asset.name}`{location}")
    if descriptions:
        raise VerityError(
            f"Nothing was published, because integrity checks failed: {'; '.join(descriptions)}. "
            "Run again to rebuild those partitions."
        )


def publish_snapshot(run: Run, asset: AssetInfo) -> RunSummary:
    """Afterwards the run's connection is read-only."""
    context, home = run.context, run.context.home
    unmapped_sections = count_unmapped_sections(context) if run.counts.total else {}
    is_scrubbing = home.scrub_request.exists()
    damaged_snapshot = None
    if _is_copy_needed(run):
        with lock_snapshot(home) as writer:
            home.publish_marker.touch()
            ((error_count,),) = context.connection.execute("SELECT count(error) FROM readings").fetchall()
            _close_warehouse(run, asset)
            if is_scrubbing:
                compact_warehouse(home)
            damaged_snapshot = writer.publish(has_annotation_errors=error_count > 0)
        home.publish_marker.unlink()
    else:
        _close_warehouse(run, asset)
    write_publish_stamp(home)
    if is_scrubbing:
        scrub_old_snapshots(home)
        home.scrub_request.unlink()
    context.connection = open_read_only(home.warehouse)
    context.wait_for_bert()
    return RunSummary(
        run.counts,
        run.forget_result,
        annotated_page_count=context.annotated_page_count,
        rewritten_partition_count=len(run.rewritten_partitions),
        partition_count=len(context.states["pages"]),
        unmapped_sections=unmapped_sections,
        unmatched_overrides=context.overrides.list_unmatched_names(),
        finding_lines=describe_findings(context.connection),
        damaged_snapshot=None if is_scrubbing else damaged_snapshot,
        snapshot=home.snapshot,
        report=_get_main_report_path(context),
    )


def find_unpublished_snapshot(context: PipelineContext) -> set[Partition]:
    home = context.home
    is_published = home.snapshot.exists() and not home.publish_marker.exists() and not home.scrub_request.exists()
    return set() if is_published else {UNPARTITIONED}


def _is_copy_needed(run: Run) -> bool:
    """A large snapshot is not copied for a row of `runs` alone. The next copy brings that row."""
    return (
        bool(find_unpublished_snapshot(run.context))
        or run.context.home.snapshot.stat().st_size < LARGE_SNAPSHOT_BYTES
        or run.published_version != run.compute_content_version()
    )


def _close_warehouse(run: Run, asset: AssetInfo) -> None:
    connection = run.context.connection
    run.mark_finished()
    ((run_count,),) = connection.execute("SELECT count(*) FROM runs").fetchall()
    run.save_state(asset, run.run_id, run_count)
    connection.execute("CHECKPOINT")
    connection.close()


def _get_main_report_path(context: PipelineContext) -> Path:
    domains = [partition.domain for partition, state in context.states["report"].items() if state.row_count]
    directory = context.home.reports
    return get_report_path(directory, domains[0]) if len(domains) == 1 else directory / INDEX_FILE_NAME
