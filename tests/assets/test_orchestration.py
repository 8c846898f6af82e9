"""What a Dagster engineer does in the UI, through the GraphQL API that the UI uses."""

import logging
import re

import dagster as dg
import pytest
from dagster._core.launcher.sync_in_memory_run_launcher import SyncInMemoryRunLauncher
from dagster._daemon.backfill import execute_backfill_iteration

from tests.assets.graphql import (
    LOCATION,
    assert_ui_agrees_with_status,
    execute_query,
    list_outdated_in_status,
    list_outdated_in_ui,
    open_workspace,
    tick_status_sync,
)
from tests.homes import LATER_PAGES, NORTH, NORTH_SPORTS, PAGES, SOUTH, assert_tables_equal, build_page
from verity_eq import context
from verity_eq.runs import lifecycle
from verity_eq.schema.catalog import TABLES
from verity_eq.transforms import page_tables
from verity_eq_assets.assets import ASSET_INFOS

SPORTS_KEY, SCIENCE_KEY, SOUTH_KEY = f"{NORTH}/Sports", f"{NORTH}/Science", f"{SOUTH}/Sports"
PARTITIONED_ASSETS = {name: asset for name, asset in ASSET_INFOS.items() if asset.partitioning}
LAUNCH_RUN = """mutation($parameters: ExecutionParams!) { launchRun(executionParams: $parameters) {
    __typename ... on LaunchRunSuccess { run { runId } } ... on Error { message }
} }"""
LAUNCH_BACKFILL = """mutation($parameters: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $parameters) {
        __typename ... on LaunchBackfillSuccess { backfillId } ... on Error { message }
    }
}"""
RUN_EVENTS = """query($id: ID!) { runOrError(runId: $id) { ... on Run { status eventConnection { events {
    __typename ... on MessageEvent { message stepKey }
    ... on MaterializationEvent { assetKey { path } partition }
    ... on ExecutionStepFailureEvent { error { message } }
    ... on AssetCheckEvaluationEvent { evaluation { assetKey { path } checkName success
        metadataEntries { ... on JsonMetadataEntry { jsonString } } } }
} } } } }"""
LATEST_EVENT = """query($key: AssetKeyInput!, $partitions: [String!]) { assetNodeOrError(assetKey: $key) {
    ... on AssetNode { assetMaterializations(partitions: $partitions, limit: 1) {
        tags { key value } metadataEntries { label ... on IntMetadataEntry { intValue } }
    } }
} }"""
STALE_CAUSES = """query($key: AssetKeyInput!, $partition: String) { assetNodeOrError(assetKey: $key) {
    ... on AssetNode { staleCauses(partition: $partition) { key { path } reason } }
} }"""


class Ui:
    """Launches runs and backfills. They execute in this process, before the call returns."""

    def __init__(self, workspace):
        self.workspace, self.instance = workspace, workspace.instance

    def launch_job(self, job_name, partition=None, config=None, **selection):
        selector = {"repositoryLocationName": LOCATION, "repositoryName": "__repository__", "jobName": job_name}
        tags = [{"key": "dagster/partition", "value": partition}] if partition else []
        parameters = {
            "selector": selector | selection,
            "runConfigData": config or {},
            "executionMetadata": {"tags": tags},
        }
        result = execute_query(self.workspace, LAUNCH_RUN, parameters=parameters)["launchRun"]
        assert result["__typename"] == "LaunchRunSuccess", result
        return LaunchedRun(execute_query(self.workspace, RUN_EVENTS, id=result["run"]["runId"])["runOrError"])

    def materialize(self, name, partition=None):
        return self.launch_job("__ASSET_JOB", partition, assetSelection=[{"path": [name]}], assetCheckSelection=[])

    def execute_checks(self, *checks):
        selection = [{"assetKey": {"path": [asset]}, "name": name} for asset, name in checks]
        return self.launch_job("__ASSET_JOB", assetSelection=[], assetCheckSelection=selection)

    def backfill(self, names, partitions=None):
        parameters = {"assetSelection": [{"path": [name]} for name in names]}
        parameters |= {"partitionNames": partitions} if partitions else {"allPartitions": True}
        result = execute_query(self.workspace, LAUNCH_BACKFILL, parameters=parameters)["launchPartitionBackfill"]
        assert result["__typename"] == "LaunchBackfillSuccess", result
        for _ in range(10):
            assert not any(execute_backfill_iteration(self.workspace, logging.getLogger("backfill")))
        return self.instance.get_backfill(result["backfillId"]).status.value

    def get_latest_event(self, name, partition=None):
        """Return the event's tags and integer metadata."""
        data = execute_query(self.workspace, LATEST_EVENT, key={"path": [name]}, partitions=partition and [partition])
        (event,) = data["assetNodeOrError"]["assetMaterializations"]
        metadata = {entry["label"]: entry.get("intValue") for entry in event["metadataEntries"]}
        return metadata | {tag["key"]: tag["value"] for tag in event["tags"]}

    def get_data_versions(self):
        keys = {"vertical": [SPORTS_KEY, SCIENCE_KEY, SOUTH_KEY], "domain": [NORTH, SOUTH]}
        return {
            (name, key): self.get_latest_event(name, key)["dagster/data_version"]
            for name, asset in PARTITIONED_ASSETS.items()
            for key in keys[asset.partitioning]
        }

    def get_stale_causes(self, name, partition):
        data = execute_query(self.workspace, STALE_CAUSES, key={"path": [name]}, partition=partition)
        return ["/".join(cause["key"]["path"]) for cause in data["assetNodeOrError"]["staleCauses"]]


class LaunchedRun:
    def __init__(self, data):
        self.status, self.events = data["status"], data["eventConnection"]["events"]
        self.materializations = {
            (event["stepKey"], event["assetKey"]["path"][0], event["partition"])
            for event in self.select_events("MaterializationEvent")
        }
        self.errors = [event["error"]["message"] for event in self.select_events("ExecutionStepFailureEvent")]
        evaluations = [event["evaluation"] for event in self.select_events("AssetCheckEvaluationEvent")]
        self.checks = {(each["assetKey"]["path"][0], each["checkName"]): each for each in evaluations}

    def select_events(self, type_name):
        return [event for event in self.events if event["__typename"] == type_name]


@pytest.fixture
def open_ui(monkeypatch, request):
    def open_for(home):
        monkeypatch.setenv("VERITY_EQ_HOME", str(home.directory))
        launcher = {"module": SyncInMemoryRunLauncher.__module__, "class": SyncInMemoryRunLauncher.__name__}
        coordinator = {"module": "dagster._core.run_coordinator", "class": "DefaultRunCoordinator"}
        config_path = home.dagster / "dagster.yaml"
        config_path.write_text(re.sub(r"\A#.*\n|run_queue:\n( .*\n)+", "", config_path.read_text()))
        overrides = {"run_launcher": launcher, "run_coordinator": coordinator}
        instance = dg.DagsterInstance.local_temp(str(home.dagster), overrides=overrides)
        manager = open_workspace(instance)
        request.addfinalizer(lambda: (manager.__exit__(None, None, None), instance.dispose()))
        return Ui(manager.__enter__())

    return open_for


@pytest.fixture
def ui(open_ui, home):
    return open_ui(home)


def test_a_run_from_the_command_line_shows_in_dagster(home, ui):
    (run,) = ui.instance.get_runs()
    assert (run.job_name, run.is_success) == ("refresh", True)
    assert [run.run_id] == home.query_column("SELECT run_id FROM runs")
    assert set(ui.instance.get_dynamic_partitions("domain_vertical")) == {SPORTS_KEY, SCIENCE_KEY, SOUTH_KEY}
    assert list_outdated_in_ui(ui.instance) == {}
    event = ui.get_latest_event("people", SPORTS_KEY)
    assert event["dagster/code_version"] == ASSET_INFOS["people"].code_version
    assert event["dagster/input_data_version/pages"] == ui.get_latest_event("pages", SPORTS_KEY)["dagster/data_version"]


def test_materialize_all_launches_finishes_and_changes_no_data_version(home, populated_home, ui):
    versions = ui.get_data_versions()
    assert ui.backfill(ASSET_INFOS) == "COMPLETED_SUCCESS"
    assert ui.get_data_versions() == versions
    assert list_outdated_in_ui(ui.instance) == list_outdated_in_status(home) == {}
    assert_tables_equal(home.load_tables(), populated_home.load_tables())
    assert len(home.query_rows("FROM runs WHERE finished_at IS NOT NULL")) > 2


@pytest.mark.parametrize(
    ("name", "partitions"), [("findings", [NORTH, SOUTH]), ("presence", [NORTH]), ("people", [SCIENCE_KEY, SPORTS_KEY])]
)
def test_a_backfill_with_equal_rows_gives_equal_versions(home, ui, name, partitions):
    versions, pointer = ui.get_data_versions(), ui.instance.fetch_materializations(dg.AssetKey(name), 1).records[0]
    assert ui.backfill([name], partitions) == "COMPLETED_SUCCESS"
    new_events = dg.AssetRecordsFilter(dg.AssetKey(name), after_storage_id=pointer.storage_id)
    records = ui.instance.fetch_materializations(new_events, 9).records
    assert sorted(record.partition_key for record in records) == partitions
    check_key = dg.AssetCheckKey(dg.AssetKey(name), "keys_unique")
    check = ui.instance.get_latest_asset_check_evaluation_record(check_key)
    assert (check.run_id, check.status.value) == (records[0].run_id, "SUCCEEDED")
    assert ui.get_data_versions() == versions
    assert list_outdated_in_ui(ui.instance) == {}


@pytest.mark.parametrize(
    ("file_name", "content", "expected", "cause"),
    [
        ("overrides.csv", "name,gender\nPeter Novak,unknown\n", {"identities": {SOUTH}}, "overrides"),
        (
            "settings.toml",
            "permutations = 200",
            {name: {NORTH, SOUTH} for name in ("findings", "descriptor_findings", "report")},
            "settings/tests",
        ),
        (
            "themes.toml",
            "grit = 'stubborn'",
            {name: {SPORTS_KEY, SCIENCE_KEY, SOUTH_KEY} for name in ("adjectives", "person_attributes")},
            "themes",
        ),
        (
            "word_lists/occupations.toml",
            "law = 'judge'",
            {"readings": {SPORTS_KEY, SCIENCE_KEY, SOUTH_KEY}},
            "word_lists",
        ),
        ("settings.toml", "workers = 1  # A comment.", {}, None),
    ],
)
def test_an_edit_shows_the_affected_assets_as_out_of_date_without_a_run(home, ui, file_name, content, expected, cause):
    cursor = tick_status_sync(home, ui.instance).cursor
    assert tick_status_sync(home, ui.instance, cursor).skip_message == "Nothing has changed."
    stored = home.warehouse.read_bytes(), home.snapshot.read_bytes()
    (home.directory / file_name).parent.mkdir(exist_ok=True)
    (home.directory / file_name).write_text(content)
    tick_status_sync(home, ui.instance, cursor)
    expected = expected and expected | {"runs": {""}}
    assert list_outdated_in_ui(ui.instance) == list_outdated_in_status(home) == expected
    for name, keys in expected.items():
        assert ui.get_stale_causes(name, min(keys) or None) == [cause]
    assert (home.warehouse.read_bytes(), home.snapshot.read_bytes()) == stored
    assert ui.instance.get_runs_count() == 1


def test_after_each_refresh_everything_is_current_and_only_changes_have_new_versions(home, ui):
    versions = ui.get_data_versions()
    run = home.run(LATER_PAGES[-1:])
    assert {partition.domain for partition in run.rewritten_partitions} == {SOUTH}
    assert {key for (name, key), version in ui.get_data_versions().items() if version != versions[name, key]} == {
        SOUTH,
        SOUTH_KEY,
    }
    assert list_outdated_in_ui(ui.instance) == {}
    home.overrides.write_text("name,gender\nPeter Novak,unknown\n")
    home.run(LATER_PAGES)
    assert SCIENCE_KEY not in ui.instance.get_dynamic_partitions("domain_vertical")
    assert list_outdated_in_ui(ui.instance) == {}
    assert not [event for event in home.run().result.get_asset_materialization_events() if event.partition]
    assert list_outdated_in_ui(ui.instance) == {}


def test_a_failed_or_wiped_partition_is_green_again_once_it_is_current(home, ui, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(page_tables, "build_quotes", lambda *_: 1 / 0)
        assert ui.materialize("quotes", SPORTS_KEY).status == "FAILURE"
    assert list_outdated_in_ui(ui.instance) == {"quotes": {SPORTS_KEY}}
    ui.instance.wipe_assets([dg.AssetKey("people")])
    assert home.run().rewritten == {}
    assert list_outdated_in_ui(ui.instance) == {}


def test_a_step_does_only_its_own_assets_work(home, ui):
    published = home.snapshot.read_bytes()
    assert ui.materialize("sentiments", SPORTS_KEY).materializations == {("sentiments", "sentiments", SPORTS_KEY)}
    assert list_outdated_in_ui(ui.instance) == {}

    home.overrides.write_text("name,gender\nPeter Novak,unknown\n")
    assert ui.materialize("identities", SOUTH).materializations == {("identities", "identities", SOUTH)}
    assert list_outdated_in_ui(ui.instance)["people"] == list_outdated_in_status(home)["people"] == {SOUTH_KEY}
    assert ui.materialize("people", SOUTH_KEY).materializations == {("people", "people", SOUTH_KEY)}
    outdated = list_outdated_in_status(home)
    assert list_outdated_in_ui(ui.instance) == outdated
    assert (outdated["adjectives"], outdated["findings"]) == ({SOUTH_KEY}, {SOUTH})
    assert "reads `adjectives`, which is out of date" in ui.materialize("findings", SOUTH).errors[0]
    assert "Nothing was published" in ui.materialize("runs").errors[0]
    assert home.snapshot.read_bytes() == published
    assert_ui_agrees_with_status(home)


@pytest.mark.parametrize(("reread", "annotated_page_count"), [(False, 0), (True, 2)])
def test_a_rerun_restores_a_partition_and_publishes(home, populated_home, ui, reread, annotated_page_count):
    with home.connect() as connection:
        for table in TABLES.values():
            if table.has_columns("domain", "vertical") and not table.view and table.name != "partition_state":
                deletion = f"DELETE FROM {table.qualified_name} WHERE domain = ? AND vertical IN (?, 'all')"
                connection.execute(deletion, NORTH_SPORTS)
    run = ui.launch_job("rerun_partition", SPORTS_KEY, {"ops": {"readings": {"config": {"reread": reread}}}})
    assert run.materializations == {("runs", "runs", None), ("skipped_pages", "skipped_pages", None)} | {
        (name, name, NORTH if asset.partitioning == "domain" else SPORTS_KEY)
        for name, asset in PARTITIONED_ASSETS.items()
    }
    assert_tables_equal(home.load_tables(), populated_home.load_tables())
    assert home.query_column("SELECT pages_modelled FROM runs ORDER BY started_at") == [4, annotated_page_count]
    assert list_outdated_in_ui(ui.instance) == {}


def test_a_check_evaluates_the_stored_rows_and_writes_nothing(home, ui):
    checks = [
        ("people", "keys_unique"),
        ("adjectives", "offsets_slice_the_text"),
        ("skipped_pages", "every_record_is_a_page_or_skipped"),
    ]
    assert [evaluation["success"] for evaluation in ui.execute_checks(*checks).checks.values()] == [True] * 3
    with home.connect() as connection:
        connection.execute("INSERT INTO people FROM people WHERE domain = ? LIMIT 1", [SOUTH])
        connection.execute("UPDATE adjectives SET start_char = start_char + 1 WHERE adjective = 'stubborn'")
        connection.execute(
            "INSERT INTO internal.intake SELECT * REPLACE ('lost' AS page_id) FROM internal.intake LIMIT 1"
        )
    stored = home.warehouse.read_bytes(), home.snapshot.read_bytes()
    run = ui.execute_checks(*checks)
    assert [(run.checks[check]["success"], run.checks[check]["metadataEntries"]) for check in checks] == [
        (False, [{"jsonString": f'["{SOUTH_KEY}"]'}]),
        (False, [{"jsonString": f'["{SPORTS_KEY}"]'}]),
        (False, [{"jsonString": "[]"}]),
    ]
    assert run.materializations == set()
    assert (home.warehouse.read_bytes(), home.snapshot.read_bytes()) == stored


def test_a_failed_check_blocks_publishing_and_the_next_run_repairs_the_partition(home, populated_home, ui):
    with home.connect() as connection:
        connection.execute("INSERT INTO people FROM people WHERE domain = ? LIMIT 1", [SOUTH])
    published = home.snapshot.read_bytes()
    run = ui.launch_job("refresh")
    assert f"keys_unique of `people` in {SOUTH_KEY}" in run.errors[0]
    assert [check for check, evaluation in run.checks.items() if not evaluation["success"]] == [
        ("people", "keys_unique")
    ]
    assert home.snapshot.read_bytes() == published
    assert ui.launch_job("refresh").status == "SUCCESS"
    assert_tables_equal(home.load_tables(), populated_home.load_tables())


def test_a_record_that_is_neither_a_page_nor_skipped_blocks_publishing(home, monkeypatch):
    monkeypatch.setattr(
        lifecycle, "ingest_sources", lambda *values, ingest=lifecycle.ingest_sources: ingest(*values) + 1
    )
    with pytest.raises(dg.Failure, match="every_record_is_a_page_or_skipped"):
        home.run(LATER_PAGES[-1:])


@pytest.mark.parametrize("forgotten", [[], [SOUTH], [PAGES[0]["url"]]])
def test_row_counts_are_those_of_the_tables(home, ui, forgotten):
    home.run(forget=forgotten)
    for name, asset in ASSET_INFOS.items():
        if asset.table:
            (expected,) = home.query_column(f"SELECT count(*) FROM {asset.table.qualified_name}")
            assert ui.get_latest_event(name)["dagster/row_count"] == expected, name
    (expected,) = home.query_column("SELECT count(*) FROM scores WHERE (domain, vertical) = (?, ?)", *NORTH_SPORTS)
    assert ui.get_latest_event("scores", SPORTS_KEY)["dagster/partition_row_count"] == expected


def test_a_partition_without_pages_fails_and_says_what_to_do(ui):
    ui.instance.add_dynamic_partitions("domain_vertical", [f"{NORTH}/Pets"])
    for run in (ui.materialize("people", f"{NORTH}/Pets"), ui.launch_job("rerun_partition", f"{NORTH}/Pets")):
        assert (run.status, run.materializations) == ("FAILURE", set())
        assert re.search("Pets has no pages.*`refresh`", run.errors[0])


def test_anything_in_an_empty_home_fails_and_says_what_to_do(open_ui, create_home):
    ui = open_ui(create_home())
    runs = [ui.materialize(name) for name in ("intake", "skipped_pages", "runs")]
    runs += [ui.launch_job("refresh"), ui.execute_checks(("skipped_pages", "every_record_is_a_page_or_skipped"))]
    for run in runs:
        assert run.status == "FAILURE"
        assert "holds no pages yet. Run `verity-eq run PAGES` first" in run.errors[0]


def test_readings_logs_its_progress(home, ui, monkeypatch):
    monkeypatch.setattr(context, "LOG_INTERVAL_SECONDS", 0)
    sources = [home.write_pages([build_page(index, f"Nora Quist won {index} cups.") for index in range(3)])]
    run = ui.launch_job("refresh", config={"ops": {"intake": {"config": {"sources": sources}}}})
    messages = [event["message"] for event in run.select_events("LogMessageEvent") if event["stepKey"] == "readings"]
    assert messages[:2] == ["Reading 3 pages.", "Reading: 3 of 3 pages."]


def test_a_failed_run_gives_its_cause_first(home, ui):
    home.overrides.write_text("name,gender\nKim Lee,girl\n")
    (error,) = ui.launch_job("refresh").errors
    assert re.match(r"[\w.]*Failure: .*overrides\.csv, line 2: unknown gender 'girl'", error)
    assert ui.get_stale_causes("identities", NORTH) == ["overrides"]
