"""Dagster's SQLite event log, made cheap enough to record thousands of partitions in a run.

Dagster's own opens the database several times for each event, and waits for the disk each time. This one keeps its
connections, and writes the materializations of a step in one transaction.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import sqlalchemy as db
from dagster import DagsterInstance, EventLogEntry
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage, SqlPollingEventWatcher
from dagster._core.storage.event_log.schema import SqlEventLogStorageTable

BUSY_TIMEOUT_SECONDS = 60


class BatchedEventLog(ConsolidatedSqliteEventLogStorage):
    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._buffered_events: list[EventLogEntry] = []
        self._buffer_lock = threading.RLock()
        self._table_names: set[str] = set()
        self._configured_directory, self._inst_data = base_dir, inst_data

    def register_instance(self, instance: DagsterInstance) -> None:
        """Open the database. Only the instance knows the directory that `base_dir` is relative to."""
        root_directory = Path(instance.root_directory)
        directory = root_directory / self._configured_directory
        if directory.parts[-2:] == ("dagster", "history"):  # An absolute path is outdated once the home has moved.
            directory = root_directory / "history"
        super().__init__(str(directory), self._inst_data)
        super().register_instance(instance)

    @cached_property
    def _engine(self) -> db.Engine:
        engine = db.create_engine(self._conn_string, connect_args={"timeout": BUSY_TIMEOUT_SECONDS}, max_overflow=-1)
        # With a write-ahead log this is still safe against corruption; a power cut may lose the last events.
        db.event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = NORMAL"))
        return engine

    @contextmanager
    def _connect(self) -> Iterator[db.Connection]:
        self._flush()
        with self._engine.begin() as connection:
            yield connection

    def has_table(self, table_name: str) -> bool:
        if table_name not in self._table_names:
            self._table_names = set(db.inspect(self._engine).get_table_names())
        return table_name in self._table_names

    def _has_asset_key_index_cols_on_connection(self, conn: db.Connection) -> bool:
        return True  # Only databases from before Dagster 0.12 lack them.

    def store_event(self, event: EventLogEntry) -> None:
        # Outside a run, no later event would flush it.
        if event.run_id and event.dagster_event and event.dagster_event.is_step_materialization:
            with self._buffer_lock:
                self._buffered_events.append(event)
        else:
            super().store_event(event)

    def _flush(self) -> None:
        with self._buffer_lock:
            events, self._buffered_events = self._buffered_events, []
            if not events:
                return
            table = SqlEventLogStorageTable
            with self._engine.begin() as connection:
                insert = table.insert().returning(table.c.id, sort_by_parameter_order=True)
                ids = connection.scalars(insert, [self._event_to_row(event) for event in events]).all()
                self._store_asset_event_tags(connection, events, ids)
                latest = {
                    event.get_dagster_event().asset_key: (event, id_) for event, id_ in zip(events, ids, strict=True)
                }
                for event, event_id in latest.values():
                    self._store_asset_event(connection, event, event_id)

    @cached_property
    def _poller(self) -> SqlPollingEventWatcher:
        """The database file itself seldom changes while connections stay open, so watching it would miss events."""
        return SqlPollingEventWatcher(self)

    def watch(self, run_id: str, cursor: str | None, callback: Any) -> None:
        self._poller.watch_run(run_id, cursor, callback)

    def end_watch(self, run_id: str, handler: Any) -> None:
        self._poller.unwatch_run(run_id, handler)

    def dispose(self) -> None:
        self._flush()
        if poller := vars(self).pop("_poller", None):
            poller.close()
        self._engine.dispose()
