"""What the steps of one Dagster run share, and how a step reports its work.

The same ops run in two kinds of job. In `refresh` and `rerun_partition`, each op rewrites the stale partitions of its
asset. In a materialization of selected assets, each op rewrites exactly the selected partitions.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

import dagster as dg
from dagster_duckdb import DuckDBResource
from duckdb import DuckDBPyConnection

from verity_eq.context import PipelineContext
from verity_eq.error_messages import INTERRUPT_EXIT_STATUS, describe_error
from verity_eq.ingestion.forgetting import load_scrub_request
from verity_eq.runs import materialization
from verity_eq.runs.integrity import IntegrityCheck, list_integrity_checks
from verity_eq.runs.lifecycle import Run, list_unfinished_run_ids, open_run, require_stored_records
from verity_eq.runs.staleness import AssetInfo, ExpectedFingerprints
from verity_eq.schema.table import UNPARTITIONED, Partition
from verity_eq.user_inputs import UserInputs
from verity_eq.warehouse.connection import WRITER_CONFIG, open_read_only, require_current_format
from verity_eq.warehouse.locks import WAITING_MESSAGE, acquire_run_lock
from verity_eq_assets.events import EventRecorder
from verity_eq_assets.history import scrub_history
from verity_eq_assets.observations import DATA_VERSION_TAG, report_changed_inputs
from verity_eq_assets.partitions import format_partition_key, parse_partition_key

MAX_LISTED_PARTITIONS = 50

type StepEvents = Iterator[Any]


class WarehouseSession:
    """One Dagster run's access to a home. The first step that writes opens the warehouse, and reports any error."""

    def __init__(
        self, context: dg.InitResourceContext, inputs: UserInputs, assets: Mapping[str, AssetInfo], stack: ExitStack
    ) -> None:
        assert context.instance is not None and context.run is not None
        self.inputs, self.assets, self.instance, self.dagster_run = inputs, assets, context.instance, context.run
        self._log, self._stack = context.log, stack
        self._check_results: dict[IntegrityCheck, list[Partition]] = {}
        self.is_published = self._has_failed = False

    @cached_property
    def run(self) -> Run:
        home, run_id = self.inputs.home, self.dagster_run.run_id
        connect = DuckDBResource(database=str(home.warehouse), connection_config=WRITER_CONFIG).get_connection
        try:
            run = self._stack.enter_context(open_run(self.inputs, run_id, connect, self._announce_wait))
        finally:
            report_changed_inputs(self.instance, self.inputs)
        self._stack.push(self._finish_run)
        close_killed_runs(self.instance, run.context.connection, run_id)
        scrub_history_if_requested(run.context)
        return run

    @cached_property
    def recorder(self) -> EventRecorder:
        return EventRecorder(self.instance, self.run.context, self.assets)

    @contextmanager
    def open_step(self, context: dg.OpExecutionContext) -> Iterator[Step]:
        with self.raise_as_failure():
            step = Step(context, self)
            step.pipeline.log = context.log.info
            if step.asset.stored_tables and step.asset.name != "runs":  # It may change what a check reads.
                self._check_results.clear()
            if step.asset.name != "intake":
                require_stored_records(step.pipeline.connection, self.inputs.home)
            if "intake" in step.asset.dependencies:
                self.recorder.synchronize_asset(self.assets["intake"])
            yield step

    def materialize(self, context: dg.OpExecutionContext, build_rows: materialization.RowBuilder) -> StepEvents:
        """The whole step of an asset whose rows come from one builder."""
        with self.open_step(context) as step:
            yield from step.materialize_rows(build_rows)

    def evaluate_check(self, check: IntegrityCheck) -> list[Partition]:
        """Return the failing partitions. Unless a step has opened the warehouse already, it is opened read-only."""
        if check not in self._check_results:
            is_open = "run" in vars(self)
            self._check_results[check] = check.find_failing_partitions(
                self.run.context.connection if is_open else self._read_only_connection,
                written_pages_only=is_open and self.run.published_version is not None,
            )
        return self._check_results[check]

    def build_check_evaluation(self, check: IntegrityCheck) -> dg.AssetCheckEvaluation:
        partitions = self.evaluate_check(check)
        failing_keys = [format_partition_key(partition) for partition in partitions if partition != UNPARTITIONED]
        metadata = {"failing": dg.MetadataValue.json(failing_keys[:MAX_LISTED_PARTITIONS])}
        return dg.AssetCheckEvaluation(dg.AssetKey(check.asset.name), check.name, not partitions, metadata)

    @contextmanager
    def raise_as_failure(self) -> Iterator[None]:
        """Turn an error that the user can correct into a `dg.Failure` whose description is the cause."""
        try:
            yield
        except BaseException as error:
            self._has_failed = True
            message = describe_error(error)
            if message is None or message.exit_status == INTERRUPT_EXIT_STATUS:
                raise
            raise dg.Failure(message.text, allow_retries=False) from None

    @cached_property
    def _read_only_connection(self) -> DuckDBPyConnection:
        home = self.inputs.home
        home.require_pages()
        self._stack.enter_context(acquire_run_lock(home, self._announce_wait))
        connection = self._stack.enter_context(open_read_only(home.warehouse))
        require_current_format(connection, home.warehouse)
        require_stored_records(connection, home)
        return connection

    def _finish_run(self, error_type: type[BaseException] | None, *_: object) -> None:
        """After a failure, the sensor `status_sync` or the next run updates Dagster's view."""
        if error_type is None and not self._has_failed:
            if not self.is_published:
                self.run.mark_finished()
            self.recorder.synchronize()

    def _announce_wait(self) -> None:
        print(WAITING_MESSAGE, file=sys.stderr)
        if self._log:
            self._log.info(WAITING_MESSAGE)


class Step:
    """One asset's op in one run."""

    def __init__(self, context: dg.OpExecutionContext, session: WarehouseSession) -> None:
        self._session = session
        self.asset, self.run, self.pipeline = session.assets[context.op.name], session.run, session.run.context
        self.is_asset_job = context.has_assets_def
        has_keys = self.asset.partitioning and (context.has_partition_key or context.has_partition_key_range)
        # Those that the user chose at launch.
        self.requested_partitions = list(map(parse_partition_key, context.partition_keys)) if has_keys else []

    def select_partitions(self, retried_partitions: set[Partition] | None = None) -> ExpectedFingerprints:
        """Requested partitions are rebuilt whole. In the others, only the changed pages are."""
        if self.is_asset_job:
            assets = self._session.assets
            upstream_assets = [assets[name] for name in self.asset.dependencies if name in assets]
            partitions = materialization.select_requested_partitions(
                self.pipeline, self.asset, self.requested_partitions, upstream_assets
            )
        else:
            forced_partitions = [*self.requested_partitions, *(retried_partitions or ())]
            partitions = materialization.select_stale_partitions(self.pipeline, self.asset, forced_partitions)
        materialization.discard_page_states(self.pipeline, self.asset, self.requested_partitions)
        return partitions

    def materialize_rows(self, build_rows: materialization.RowBuilder) -> StepEvents:
        partitions = self.select_partitions()
        yield from self.materialize(partitions, materialization.create_table_writer(self.asset, partitions, build_rows))

    def materialize(self, partitions: ExpectedFingerprints, write_batch: materialization.BatchWriter) -> StepEvents:
        materialization.materialize_partitions(self.pipeline, self.asset, partitions, write_batch)
        if self.asset.partitioning == "vertical":
            self.run.rewritten_partitions.update(partitions)
        yield from self._log_partitions(
            {key for key, fingerprint in partitions.items() if fingerprint or self.is_asset_job}
        )

    def log_unpartitioned_asset(self, metadata: Mapping[str, Any]) -> StepEvents:
        yield from self._log_partitions({UNPARTITIONED}, metadata)

    def _log_partitions(self, rewritten: set[Partition], metadata: Mapping[str, Any] | None = None) -> StepEvents:
        recorder, asset = self._session.recorder, self.asset
        partitions = rewritten if self.is_asset_job else rewritten | recorder.find_unlogged_partitions(asset)
        events = recorder.build_events(asset, partitions, rewritten)
        if metadata:
            events = [event.with_metadata({**event.metadata, **metadata}) for event in events]
        if not self.is_asset_job:
            yield from events
            yield dg.Output(None)
        elif len(events) == 1:
            # The tags replace the provenance that Dagster read before the step observed the user's files.
            tags = events[0].tags or {}
            data_version = dg.DataVersion(tags[DATA_VERSION_TAG])
            yield dg.MaterializeResult(metadata=events[0].metadata, data_version=data_version, tags=tags)
        else:
            yield from self._log_partition_range(events)
        if partitions:
            recorder.mark_logged(asset, partitions)

    def _log_partition_range(self, events: list[dg.AssetMaterialization]) -> StepEvents:
        """For a result over a range, Dagster logs every key with one data version, so each key gets its own event.

        The result is yielded only in a run whose later assets need it to start. Without it Dagster skips the step of
        the checks, so they are evaluated here.
        """
        run, assets = self._session.dagster_run, self._session.assets
        selected_names = {key.to_user_string() for key in run.asset_selection} if run.asset_selection else set(assets)
        has_dependent_steps = any(selected_names.intersection(assets[name].dependencies) for name in selected_names)
        if has_dependent_steps:
            yield dg.MaterializeResult()
        yield from events
        for check in () if has_dependent_steps else list_integrity_checks([self.asset]):
            key = dg.AssetCheckKey(dg.AssetKey(self.asset.name), check.name)
            if run.asset_check_selection is None or key in run.asset_check_selection:
                yield self._session.build_check_evaluation(check)


def close_killed_runs(instance: dg.DagsterInstance, connection: DuckDBPyConnection, own_run_id: str = "") -> None:
    """Mark each killed run as failed. It would otherwise show as started for ever."""
    for run_id in list_unfinished_run_ids(connection):
        if run_id != own_run_id and (run := instance.get_run_by_id(run_id)) and not run.is_finished:
            instance.report_run_failed(run, "The run's process was killed.")


def scrub_history_if_requested(context: PipelineContext) -> None:
    if request := load_scrub_request(context.connection, context.home):
        scrub_history(context.home.dagster, request)
