"""Lists, scores, findings and summaries."""

import dagster as dg

from verity_eq.analysis.builders import get_analysis_version
from verity_eq.models.bert import get_bert_version
from verity_eq.schema import analysis_tables as tables
from verity_eq.schema.descriptor_tables import DESCRIPTOR_EMBEDDINGS, DESCRIPTOR_FINDINGS, DESCRIPTOR_TABLES
from verity_eq.transforms import analysis_tables as builders
from verity_eq.versioning import compute_digest
from verity_eq_assets.assets.declaration import Session, declare_asset
from verity_eq_assets.assets.inputs import bert_setting, seed_setting, test_settings
from verity_eq_assets.assets.page_tables import (
    adjectives,
    descriptors,
    gendered_sentences,
    identities,
    pages,
    people,
    person_attributes,
    person_mentions,
    person_verbs,
    quotes,
    readings,
    sentiments,
)
from verity_eq_assets.steps import StepEvents

_VERSION = get_analysis_version()
_VERSION_WITH_BERT = compute_digest(_VERSION, get_bert_version())


@declare_asset(
    tables.TOP_ADJECTIVES,
    "vertical",
    deps=[adjectives, people],
    code_version=_VERSION,
    stored_tables=[tables.PARTITION_TOP_ADJECTIVES],
)
def top_adjectives(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_top_adjectives)


@declare_asset(
    tables.EMBEDDINGS,
    "vertical",
    deps=[adjectives, people, gendered_sentences, top_adjectives, bert_setting],
    code_version=_VERSION_WITH_BERT,
    stored_tables=[tables.PARTITION_EMBEDDINGS],
)
def embeddings(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_embeddings)


@declare_asset(
    tables.SCORES,
    "vertical",
    deps=[pages, readings, adjectives, people, top_adjectives, embeddings, seed_setting],
    code_version=_VERSION,
    stored_tables=[tables.PARTITION_SCORES],
    description=f"{tables.SCORES.description} `roll_ups` adds the `all` verticals, and `findings` the verdicts.",
)
def scores(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_scores)


@declare_asset(
    tables.ROLL_UP_SCORES,
    "domain",
    deps=[pages, readings, adjectives, people, gendered_sentences, embeddings, bert_setting, seed_setting],
    code_version=_VERSION_WITH_BERT,
    stored_tables=[tables.ROLL_UP_SCORES, tables.ROLL_UP_TOP_ADJECTIVES, tables.ROLL_UP_EMBEDDINGS],
    description="One row per cell over all verticals: the `all` rows of `scores`, with their lists and vectors.",
)
def roll_ups(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_roll_ups)


@declare_asset(
    tables.MEASURE_SUMMARY,
    "domain",
    deps=[pages, identities, people, person_mentions, quotes, sentiments, person_attributes, person_verbs],
    code_version=_VERSION,
    stored_tables=[tables.MEASURE_SUMMARY, tables.MEASURE_SAMPLES],
)
def measure_summary(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_measure_summary)


@declare_asset(tables.OCCUPATION_SOURCES, "domain", deps=[people, quotes, person_attributes], code_version=_VERSION)
def occupation_sources(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_occupation_sources)


@declare_asset(
    tables.DISTINCTIVE_TERMS, "domain", deps=[people, person_attributes, person_verbs], code_version=_VERSION
)
def distinctive_terms(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_distinctive_terms)


@declare_asset(
    tables.FINDINGS,
    "domain",
    deps=[adjectives, identities, people, roll_ups, measure_summary, bert_setting, seed_setting, test_settings],
    code_version=_VERSION_WITH_BERT,
    stored_tables=[tables.FINDINGS, tables.WORD_VECTORS],
)
def findings(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_findings)


@declare_asset(tables.THEME_SHARES, "domain", deps=[adjectives, people], code_version=_VERSION)
def theme_shares(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_theme_shares)


@declare_asset(tables.DISTINCTIVE_WORDS, "domain", deps=[adjectives, people], code_version=_VERSION)
def distinctive_words(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_distinctive_words)


@declare_asset(tables.DESCRIPTOR_SUMMARY, "domain", deps=[descriptors, adjectives, people], code_version=_VERSION)
def descriptor_summary(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_descriptor_summary)


@declare_asset(
    DESCRIPTOR_FINDINGS,
    "domain",
    deps=[
        *(descriptors, pages, identities, people, gendered_sentences, adjectives, person_mentions, quotes, sentiments),
        *(person_attributes, person_verbs, bert_setting, seed_setting, test_settings),
        *(embeddings, roll_ups, findings),  # Their vectors are reused.
    ],
    code_version=_VERSION_WITH_BERT,
    stored_tables=[*DESCRIPTOR_TABLES, DESCRIPTOR_EMBEDDINGS],
)
def descriptor_findings(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, builders.build_descriptor_findings)
