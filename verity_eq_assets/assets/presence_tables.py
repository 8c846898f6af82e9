"""Who is named and quoted: by vertical, desk and author, and against an earlier period."""

from functools import partial

import dagster as dg

from verity_eq.analysis.builders import get_analysis_version
from verity_eq.schema import presence_tables as tables
from verity_eq.transforms.page_desks import build_page_desks
from verity_eq.transforms.presence_tables import build_presence_table
from verity_eq.versioning import get_code_version
from verity_eq_assets.assets.declaration import Session, declare_asset
from verity_eq_assets.assets.inputs import author_setting, desk_settings, target_settings
from verity_eq_assets.assets.page_tables import (
    brand_safety,
    named_entities,
    page_authors,
    pages,
    people,
    person_mentions,
    quotes,
    readings,
    sentiments,
)
from verity_eq_assets.steps import StepEvents

_VERSION = get_analysis_version()
_COUNTED_TABLES = [people, person_mentions, quotes, sentiments]
_AUTHOR_INPUTS = [pages, readings, page_authors, *_COUNTED_TABLES, author_setting]


@declare_asset(tables.PRESENCE, "domain", deps=[pages, *_COUNTED_TABLES], code_version=_VERSION)
def presence(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, partial(build_presence_table, tables.PRESENCE))


@declare_asset(
    tables.PAGE_DESKS,
    "domain",
    deps=[pages, readings, desk_settings],
    code_version=get_code_version("transforms/page_desks.py", "schema/presence_tables.py"),
)
def page_desks(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, build_page_desks)


@declare_asset(tables.DESK_PRESENCE, "domain", deps=[page_desks, *_COUNTED_TABLES], code_version=_VERSION)
def desk_presence(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, partial(build_presence_table, tables.DESK_PRESENCE))


@declare_asset(tables.TOPIC_PRESENCE, "domain", deps=[brand_safety, *_COUNTED_TABLES], code_version=_VERSION)
def topic_presence(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, partial(build_presence_table, tables.TOPIC_PRESENCE))


@declare_asset(tables.AUTHOR_PRESENCE, "domain", deps=_AUTHOR_INPUTS, code_version=_VERSION)
def author_presence(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, partial(build_presence_table, tables.AUTHOR_PRESENCE))


@declare_asset(tables.AUTHOR_GENDER_PRESENCE, "domain", deps=_AUTHOR_INPUTS, code_version=_VERSION)
def author_gender_presence(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, partial(build_presence_table, tables.AUTHOR_GENDER_PRESENCE))


@declare_asset(
    tables.SCORECARD, "domain", deps=[pages, readings, *_COUNTED_TABLES, target_settings], code_version=_VERSION
)
def scorecard(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, partial(build_presence_table, tables.SCORECARD))


@declare_asset(tables.ORGANIZATION_PRESENCE, "domain", deps=[named_entities, people, quotes], code_version=_VERSION)
def organization_presence(context: dg.OpExecutionContext, warehouse: Session) -> StepEvents:
    yield from warehouse.materialize(context, partial(build_presence_table, tables.ORGANIZATION_PRESENCE))
