"""The user's files as observed inputs, and the records that a run ingests."""

import warnings
from dataclasses import MISSING
from typing import Any

import dagster as dg
from pydantic import Field, create_model

from verity_eq import user_inputs
from verity_eq.errors import InvalidSourceError
from verity_eq.ingestion.forgetting import allow_pages_again, forget_pages
from verity_eq.runs.lifecycle import require_stored_records
from verity_eq.schema.run_tables import COPIES, DOCUMENTS, INTAKE, REJECTED_RECORDS, SIGNATURES
from verity_eq.sources import SourceOptions, remove_credentials
from verity_eq.sources.options import get_user_option_fields
from verity_eq.warehouse.connection import FORMAT_VERSION
from verity_eq_assets.assets.declaration import Session, declare_asset
from verity_eq_assets.observations import observe_input
from verity_eq_assets.steps import StepEvents, scrub_history_if_requested

INVALID_SOURCE_TAG = "verity_eq/invalid_source"


def _declare_input(name: str) -> Any:
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        return dg.observable_source_asset(key=dg.AssetKey.from_user_string(name), group_name="user_files")


def _observe(warehouse: Session, name: str) -> dg.ObserveResult:
    version, metadata = observe_input(warehouse.inputs, name)
    return dg.ObserveResult(data_version=dg.DataVersion(version), metadata=metadata)


@_declare_input(user_inputs.VERTICAL_SETTINGS)
def vertical_settings(warehouse: Session) -> dg.ObserveResult:
    """`sections` and `url_paths` in `settings.toml`, for all publishers and for each."""
    return _observe(warehouse, user_inputs.VERTICAL_SETTINGS)


@_declare_input(user_inputs.READING_SETTINGS)
def reading_settings(warehouse: Session) -> dg.ObserveResult:
    """`method` and `sentiment_model` in `settings.toml`, with the content of that model."""
    return _observe(warehouse, user_inputs.READING_SETTINGS)


@_declare_input(user_inputs.COUNT_QUOTED_SETTING)
def count_quoted_setting(warehouse: Session) -> dg.ObserveResult:
    """`count_quoted` in `settings.toml`."""
    return _observe(warehouse, user_inputs.COUNT_QUOTED_SETTING)


@_declare_input(user_inputs.BERT_SETTING)
def bert_setting(warehouse: Session) -> dg.ObserveResult:
    """`bert_device` in `settings.toml`."""
    return _observe(warehouse, user_inputs.BERT_SETTING)


@_declare_input(user_inputs.SEED_SETTING)
def seed_setting(warehouse: Session) -> dg.ObserveResult:
    """`seed` in `settings.toml`."""
    return _observe(warehouse, user_inputs.SEED_SETTING)


@_declare_input(user_inputs.TEST_SETTINGS)
def test_settings(warehouse: Session) -> dg.ObserveResult:
    """`permutations` and `false_discovery_rate` in `settings.toml`."""
    return _observe(warehouse, user_inputs.TEST_SETTINGS)


@_declare_input(user_inputs.DESK_SETTINGS)
def desk_settings(warehouse: Session) -> dg.ObserveResult:
    """`desks` in `settings.toml`, for all publishers and for each."""
    return _observe(warehouse, user_inputs.DESK_SETTINGS)


@_declare_input(user_inputs.TARGET_SETTINGS)
def target_settings(warehouse: Session) -> dg.ObserveResult:
    """`targets` in `settings.toml`, for all publishers and for each."""
    return _observe(warehouse, user_inputs.TARGET_SETTINGS)


@_declare_input(user_inputs.AUTHOR_SETTING)
def author_setting(warehouse: Session) -> dg.ObserveResult:
    """`min_author_pages` in `settings.toml`."""
    return _observe(warehouse, user_inputs.AUTHOR_SETTING)


@_declare_input(user_inputs.OVERRIDES)
def overrides(warehouse: Session) -> dg.ObserveResult:
    """The rules in `overrides.csv`."""
    return _observe(warehouse, user_inputs.OVERRIDES)


@_declare_input(user_inputs.THEMES)
def themes(warehouse: Session) -> dg.ObserveResult:
    """The word lists in `themes.toml`, or the shipped ones."""
    return _observe(warehouse, user_inputs.THEMES)


@_declare_input(user_inputs.WORD_LISTS)
def word_lists(warehouse: Session) -> dg.ObserveResult:
    """The files in `word_lists/` that replace the shipped lists of occupations, relatives and other attributes."""
    return _observe(warehouse, user_inputs.WORD_LISTS)


def _build_option_fields() -> dict[str, Any]:
    """Dagster's config has no `Mapping`, and no optional `Literal`. `SourceOptions` validates the choices."""
    fields: dict[str, Any] = {}
    for option in get_user_option_fields():
        default = option.default if option.default_factory is MISSING else option.default_factory()
        option_type = str | None if "choices" in option.metadata else dict[str, str] if default == {} else option.type
        pattern = f"^({'|'.join(option.metadata['choices'])})$" if "choices" in option.metadata else None
        fields[option.name] = option_type, Field(default=default, description=option.metadata["help"], pattern=pattern)
    return fields


SourceOptionsConfig: Any = create_model("SourceOptionsConfig", __base__=dg.Config, **_build_option_fields())


class IntakeConfig(SourceOptionsConfig):
    sources: list[str] = Field(default=[], description="Files, directories or sites. With none, only updates are made.")
    forget: list[str] = Field(default=[], description="URLs, page ids or domains to remove permanently.")
    allow_again: list[str] = Field(default=[], description="Forgotten ones that later runs may ingest again.")


@declare_asset(
    INTAKE,
    None,
    deps=[],
    code_version=str(FORMAT_VERSION),
    stored_tables=[INTAKE, REJECTED_RECORDS, DOCUMENTS, SIGNATURES, COPIES],
)
def intake(context: dg.OpExecutionContext, config: IntakeConfig, warehouse: Session) -> StepEvents:
    with warehouse.open_step(context) as step:
        pipeline = step.pipeline
        allow_pages_again(pipeline.connection, config.allow_again)
        if config.forget:
            step.run.forget_result = forget_pages(pipeline.connection, pipeline.home, config.forget)
            pipeline.states.measure_intake()
            scrub_history_if_requested(pipeline)
        try:
            step.run.ingest(
                config.sources, SourceOptions(**config.model_dump(include=set(SourceOptionsConfig.model_fields)))
            )
        except InvalidSourceError:
            context.instance.add_run_tags(context.run.run_id, {INVALID_SOURCE_TAG: "true"})
            raise
        if not config.allow_again:
            require_stored_records(pipeline.connection, pipeline.home)
        yield from step.log_unpartitioned_asset({"sources": list(map(remove_credentials, config.sources))})
