"""The reports, the account of skipped records, and the published snapshot."""

import dagster as dg

from verity_eq.report.publish import get_report_version
from verity_eq.runs.integrity import list_integrity_checks
from verity_eq.runs.publishing import (
    find_unpublished_snapshot,
    publish_snapshot,
    require_current_assets,
    require_passed_checks,
)
from verity_eq.runs.staleness import StalenessRules
from verity_eq.schema.run_tables import RUNS, SKIPPED_PAGES
from verity_eq.schema.table import list_domains
from verity_eq.transforms.reports import find_missing_reports, refresh_periods_and_index, write_report_files
from verity_eq.versioning import get_code_version
from verity_eq.warehouse.connection import FORMAT_VERSION
from verity_eq_assets.assets import analysis, inputs, page_tables, presence_tables
from verity_eq_assets.assets.declaration import Session, declare_asset
from verity_eq_assets.steps import StepEvents

_REPORT_INPUTS = [
    *(page_tables.pages, page_tables.readings, page_tables.people, page_tables.person_mentions, page_tables.quotes),
    *(page_tables.gendered_sentences, page_tables.descriptors, page_tables.sentiments, page_tables.adjectives),
    *(
        page_tables.identities,
        page_tables.person_attributes,
        page_tables.person_verbs,
        page_tables.page_flags,
        page_tables.brand_safety,
    ),
    *(analysis.scores, analysis.roll_ups, analysis.findings),
    *(analysis.measure_summary, analysis.occupation_sources, analysis.distinctive_terms),
    *(analysis.theme_shares, analysis.distinctive_words, analysis.descriptor_summary, analysis.descriptor_findings),
    *(presence_tables.presence, presence_tables.scorecard, presence_tables.page_desks, presence_tables.desk_presence),
    *(page_tables.page_authors, presence_tables.author_presence, presence_tables.author_gender_presence),
    presence_tables.topic_presence,
    *(page_tables.named_entities, presence_tables.organization_presence),
]


@declare_asset(
    None,
    "domain",
    deps=[*_REPORT_INPUTS, inputs.seed_setting, inputs.test_settings],
    code_version=get_report_version(),
    rules=StalenessRules(find_incomplete_partitions=find_missing_reports),
    description="One HTML file per publisher, in the home's `reports` directory.",
)
def report(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    with warehouse.open_step(context) as step:
        partitions = step.select_partitions()
        step.pipeline.states.invalidate("report", partitions)  # No transaction covers the files.
        yield from step.materialize(partitions, write_report_files)
        refresh_periods_and_index(step.pipeline, list_domains(partitions) if step.is_asset_job else None)


@declare_asset(
    SKIPPED_PAGES,
    None,
    deps=[inputs.intake, page_tables.pages, page_tables.readings],
    code_version=get_code_version("ingestion/skipped_pages.py", "ingestion/deduplication.py"),
)
def skipped_pages(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    with warehouse.open_step(context) as step:
        step.run.account_for_records(step.asset)
        yield from step.log_unpartitioned_asset({skip.reason: skip.record_count for skip in step.run.counts.skips})


@declare_asset(
    RUNS,
    None,
    deps=[
        *_REPORT_INPUTS,
        *(page_tables.boilerplate, page_tables.repeated_sentences),
        *(analysis.top_adjectives, analysis.embeddings, skipped_pages, report),
        # Lineage shows the status of unpartitioned assets only, so an edit must show on this one.
        *(inputs.vertical_settings, inputs.reading_settings, inputs.count_quoted_setting, inputs.seed_setting),
        *(inputs.bert_setting, inputs.test_settings, inputs.overrides, inputs.themes, inputs.word_lists),
        *(inputs.desk_settings, inputs.target_settings, inputs.author_setting),
    ],
    code_version=str(FORMAT_VERSION),
    rules=StalenessRules(find_incomplete_partitions=find_unpublished_snapshot),
    description=f"{RUNS.description} This step publishes `verity.duckdb` if all tables are current and valid.",
    group_name="output",
)
def runs(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    with warehouse.open_step(context) as step:
        tables = [asset for asset in warehouse.assets.values() if asset is not step.asset]
        require_current_assets(step.pipeline, tables)
        checks = list_integrity_checks(warehouse.assets.values())
        require_passed_checks(step.pipeline, {check: warehouse.evaluate_check(check) for check in checks})
        summary = publish_snapshot(step.run, step.asset)
        warehouse.is_published = True
        lines, report_path = list(summary.format_lines()), dg.MetadataValue.path(summary.report)
        yield from step.log_unpartitioned_asset({"summary": dg.MetadataValue.json(lines), "report": report_path})
