"""The pages, their readings, and the tables that SQL derives from those. Most are by domain and vertical."""

import dagster as dg
from pydantic import Field

from verity_eq.ingestion.vertical_assignment import (
    ASSIGNED_PAGE_HASHES_SQL,
    assign_verticals,
    find_partitions_awaiting_pages,
    get_content_hashes,
)
from verity_eq.reading.api import ReadingSettings, get_annotator_version
from verity_eq.runs.materialization import create_page_writer
from verity_eq.runs.staleness import StalenessRules
from verity_eq.schema import page_tables as tables
from verity_eq.schema.flag_tables import PAGE_FLAGS
from verity_eq.schema.run_tables import IDENTITY_LINKS, INTAKE, PERSON_LINKS, READINGS
from verity_eq.transforms import page_tables as builders
from verity_eq.transforms.identities import build_identities, get_identity_version, match_overrides
from verity_eq.transforms.page_authors import build_page_authors, get_authors_version, match_author_overrides
from verity_eq.transforms.page_flags import build_page_flags, get_flags_version
from verity_eq.transforms.page_tables import get_transform_version
from verity_eq.transforms.readings import (
    READING_HASHES_SQL,
    annotate_partitions,
    find_partitions_with_errors,
    find_unannotated_partitions,
)
from verity_eq.transforms.repetition import build_boilerplate, build_repeated_sentences, get_repetition_version
from verity_eq.user_inputs import OVERRIDES, VERTICAL_SETTINGS
from verity_eq.versioning import compute_digest, get_code_version
from verity_eq.verticals.classifier import get_classifier_version
from verity_eq_assets.assets.declaration import Session, declare_asset
from verity_eq_assets.assets.inputs import (
    count_quoted_setting,
    intake,
    overrides,
    reading_settings,
    themes,
    vertical_settings,
    word_lists,
)
from verity_eq_assets.steps import StepEvents

_PAGES_VERSION = compute_digest(
    get_transform_version("pages"),
    get_classifier_version(),
    get_code_version("ingestion/vertical_assignment.py", "ingestion/deduplication.py", "verticals"),
)


class ReadingsConfig(dg.Config):
    reread: bool = Field(default=False, description="Run the page models again on the chosen partitions.")


@declare_asset(
    tables.PAGES,
    "vertical",
    deps=[intake, vertical_settings],
    code_version=_PAGES_VERSION,
    rules=StalenessRules(
        partial_versions=dict.fromkeys((INTAKE.name, VERTICAL_SETTINGS), get_content_hashes),
        list_partitions=get_content_hashes,
        find_incomplete_partitions=find_partitions_awaiting_pages,
        page_input_query=ASSIGNED_PAGE_HASHES_SQL,
    ),
)
def pages(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    with warehouse.open_step(context) as step:
        assign_verticals(step.pipeline)
        warehouse.recorder.register_partitions()
        yield from step.materialize_rows(builders.build_pages)


@declare_asset(
    tables.PAGE_AUTHORS,
    "vertical",
    deps=[pages, overrides],
    code_version=get_authors_version(),
    rules=StalenessRules(partial_versions={OVERRIDES: match_author_overrides}),
)
def page_authors(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, build_page_authors)


@declare_asset(tables.BOILERPLATE, "domain", deps=[pages], code_version=get_repetition_version("boilerplate"))
def boilerplate(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, build_boilerplate)


@declare_asset(
    READINGS,
    "vertical",
    deps=[pages, reading_settings, word_lists],
    code_version=get_annotator_version(ReadingSettings()),
    page_tables=[],  # Its rows are stored by text, but have a state per page.
    rules=StalenessRules(find_incomplete_partitions=find_unannotated_partitions),
)
def readings(context: dg.OpExecutionContext, config: ReadingsConfig, warehouse: Session) -> StepEvents:
    with warehouse.open_step(context) as step:
        partitions = step.select_partitions(retried_partitions=find_partitions_with_errors(step.pipeline))
        annotate_partitions(step.pipeline, partitions, step.requested_partitions if config.reread else ())
        writer = create_page_writer(step.asset, partitions, lambda *_: {}, READING_HASHES_SQL)
        yield from step.materialize(partitions, writer)


@declare_asset(
    tables.IDENTITIES,
    "domain",
    deps=[pages, readings, overrides, reading_settings],
    code_version=get_identity_version(),
    stored_tables=[tables.IDENTITIES, IDENTITY_LINKS],
    page_tables=[IDENTITY_LINKS],
    rules=StalenessRules(partial_versions={OVERRIDES: match_overrides}),
)
def identities(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, build_identities)


@declare_asset(
    tables.PEOPLE,
    "vertical",
    deps=[pages, readings, boilerplate, identities],
    code_version=get_transform_version("person_links", "people"),
    stored_tables=[tables.PEOPLE, PERSON_LINKS],
)
def people(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_people)


@declare_asset(
    tables.PERSON_MENTIONS,
    "vertical",
    deps=[pages, readings, people],
    code_version=get_transform_version("person_mentions"),
)
def person_mentions(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_person_mentions)


@declare_asset(
    tables.NAMED_ENTITIES,
    "vertical",
    deps=[pages, readings, people],
    code_version=get_transform_version("named_entities"),
)
def named_entities(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_named_entities)


@declare_asset(tables.QUOTES, "vertical", deps=[pages, readings, people], code_version=get_transform_version("quotes"))
def quotes(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_quotes)


@declare_asset(
    tables.GENDERED_SENTENCES,
    "vertical",
    deps=[pages, readings, people],
    code_version=get_transform_version("gendered_sentences"),
)
def gendered_sentences(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_gendered_sentences)


@declare_asset(
    tables.REPEATED_SENTENCES,
    "domain",
    deps=[pages, people, gendered_sentences],
    code_version=get_repetition_version("repeated_sentences"),
)
def repeated_sentences(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, build_repeated_sentences)


@declare_asset(
    tables.DESCRIPTORS, "vertical", deps=[pages, readings, people], code_version=get_transform_version("descriptors")
)
def descriptors(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_descriptors)


@declare_asset(
    tables.SENTIMENTS, "vertical", deps=[pages, readings, people], code_version=get_transform_version("sentiments")
)
def sentiments(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_sentiments)


@declare_asset(
    tables.ADJECTIVES,
    "vertical",
    deps=[pages, readings, people, sentiments, repeated_sentences, themes, count_quoted_setting],
    code_version=get_transform_version("adjectives"),
)
def adjectives(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_adjectives)


@declare_asset(
    tables.PERSON_ATTRIBUTES,
    "vertical",
    deps=[pages, readings, people, themes, count_quoted_setting],
    code_version=get_transform_version("person_attributes"),
)
def person_attributes(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_person_attributes)


@declare_asset(
    tables.PERSON_VERBS,
    "vertical",
    deps=[pages, readings, people, count_quoted_setting],
    code_version=get_transform_version("person_verbs"),
)
def person_verbs(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_person_verbs)


@declare_asset(
    tables.BRAND_SAFETY, "vertical", deps=[pages, readings], code_version=get_transform_version("brand_safety")
)
def brand_safety(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_brand_safety)


@declare_asset(
    PAGE_FLAGS,
    "vertical",
    deps=[people, person_mentions, quotes, gendered_sentences, person_attributes],
    code_version=get_flags_version(),
)
def page_flags(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, build_page_flags)
