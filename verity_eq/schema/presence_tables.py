"""The tables of who is named and quoted: by vertical, desk and author, and against an earlier period."""

from verity_eq.schema.analysis_tables import CELL_VERTICAL, INTERVAL_COLUMNS
from verity_eq.schema.table import DOMAIN, GENDER, PAGE_ID, Column, Table

COUNT_MEASURES = ("people", "sources", "headline names", "mentions", "headline mentions", "quotes", "direct quotes")
SCORECARD_MEASURES = ("sources", "people", "headline names")  # The measures that can have a target.
NO_DESK = "No section"
MAX_ORGANIZATIONS = 100  # Per domain.

_SHARE_COLUMNS = (
    Column(
        "measure",
        "VARCHAR",
        "As a share of everyone's: `people` (each once), `sources` (people quoted, once per page), `headline names` "
        "(people named in a headline, once per page), `mentions`, `headline mentions`, `quotes` or `direct quotes`. "
        "As a share of the sentences about that gender: `negative`, `neutral` or `positive`.",
    ),
    GENDER,
    Column("count", "INTEGER", "That gender's number."),
    Column("total", "INTEGER", "The number that it is a share of."),
    Column("share", "DOUBLE", "`count` over `total`."),
    *INTERVAL_COLUMNS,
    Column("known_total", "INTEGER", "`total` without `unknown`. Null for `unknown`, for sentiments, and for 0."),
    Column("known_share", "DOUBLE", "`count` over `known_total`."),
    Column("known_low", "DOUBLE", "The lower end of the 95% interval of `known_share`."),
    Column("known_high", "DOUBLE", "The upper end of that interval."),
)
_DESK = Column("desk", "VARCHAR", f"The desk that the settings give the section, else the section, else `{NO_DESK}`.")

PRESENCE = Table(
    "presence",
    "One row per vertical, month, measure and gender. The shares are described, not judged.",
    ("domain", "vertical", "month", "measure", "gender"),
    (
        DOMAIN,
        CELL_VERTICAL,
        Column("month", "VARCHAR", "Such as `2024-03`, or `all`, which includes pages with no date."),
        *_SHARE_COLUMNS,
    ),
)
PAGE_DESKS = Table("page_desks", "One row per page, with its desk.", ("page_id",), (DOMAIN, PAGE_ID, _DESK))
DESK_PRESENCE = Table(
    "desk_presence",
    "One row per desk, measure and gender. The shares are described, not judged.",
    ("domain", "desk", "measure", "gender"),
    (DOMAIN, _DESK, Column("page_count", "INTEGER", "The desk's pages."), *_SHARE_COLUMNS),
)
TOPIC_PRESENCE = Table(
    "topic_presence",
    "One row per sensitive topic, measure and gender. The shares are described, not judged.",
    ("domain", "topic", "measure", "gender"),
    (
        DOMAIN,
        Column("topic", "VARCHAR", "As in `brand_safety`."),
        Column("page_count", "INTEGER", "The pages with that topic. A page can have several."),
        *_SHARE_COLUMNS,
    ),
)
AUTHOR_PRESENCE = Table(
    "author_presence",
    "One row per author with at least `min_author_pages` pages, measure and gender. Authors get no verdict.",
    ("domain", "author_key", "measure", "gender"),
    (
        DOMAIN,
        Column("author_key", "VARCHAR", "As in `page_authors`."),
        Column("author", "VARCHAR", "The most frequent spelling of the author's name."),
        Column("author_gender", "VARCHAR", "The author's gender in `page_authors`."),
        Column("page_count", "INTEGER", "The author's pages. A joint page counts for each of its authors."),
        *_SHARE_COLUMNS,
    ),
)
AUTHOR_GENDER_PRESENCE = Table(
    "author_gender_presence",
    "One row per gender of authors with at least `min_author_pages` pages, measure and gender of the people covered.",
    ("domain", "author_gender", "measure", "gender"),
    (
        DOMAIN,
        Column(
            "author_gender",
            "VARCHAR",
            "The gender that all of a page's authors have, `mixed` if two known genders differ, else `unknown`.",
        ),
        Column("page_count", "INTEGER", "Those pages. A page without an author is in no group."),
        *_SHARE_COLUMNS,
    ),
)
ORGANIZATION_PRESENCE = Table(
    "organization_presence",
    f"One row per gender and organization among a domain's {MAX_ORGANIZATIONS} most quoted. The measure is `sources`.",
    ("domain", "organization", "measure", "gender"),
    (
        DOMAIN,
        Column("organization", "VARCHAR", "The most frequent spelling in `people.affiliation`, or its full form."),
        Column("rank", "INTEGER", "1 for the organization with the most sources."),
        Column("person_count", "INTEGER", "The different people, of any gender, who are its sources."),
        *_SHARE_COLUMNS,
    ),
)


def _declare_female_share(prefix: str, scope: str) -> tuple[Column, ...]:
    return (
        Column(f"{prefix}page_count", "INTEGER", f"The pages {scope}."),
        Column(f"{prefix}count", "INTEGER", "The women's number on those pages."),
        Column(f"{prefix}total", "INTEGER", "The number for everyone of known gender."),
        Column(f"{prefix}share", "DOUBLE", f"`{prefix}count` over `{prefix}total`. Null if that is 0."),
        *(column._replace(name=prefix + column.name) for column in INTERVAL_COLUMNS),
    )


SCORECARD = Table(
    "scorecard",
    "One row per domain and measure: the women's share among people of known gender, its target and its change.",
    ("domain", "measure"),
    (
        DOMAIN,
        Column("measure", "VARCHAR", "A measure of `presence`, other than a sentiment."),
        *_declare_female_share("", "of the domain"),
        Column("unknown_count", "INTEGER", "The number for people of unknown gender, who are not in `total`."),
        Column("target", "DOUBLE", "The publisher's own target for `share`, from the settings."),
        Column(
            "comparison",
            "VARCHAR",
            "`consecutive` periods; `gap`, if days lie between them; or why there are none: `undated` (no page has a "
            "date), `too few` (no two periods have enough pages) or `not requested` (in a period report).",
        ),
        *(
            column
            for name in ("current", "previous")
            for column in (
                Column(f"{name}_since", "DATE", f"The first day of the {name} period."),
                Column(f"{name}_until", "DATE", "Its last day."),
                *_declare_female_share(f"{name}_", "dated in that period"),
            )
        ),
        Column("change", "DOUBLE", "`current_share` less `previous_share`."),
        Column("change_low", "DOUBLE", "The lower end of its 95% interval, which allows for people in both periods."),
        Column("change_high", "DOUBLE", "The upper end of that interval."),
        Column("undated_page_count", "INTEGER", "The pages in `page_count` that have no date, and so no period."),
        Column("later_page_count", "INTEGER", "Those dated after the current period, too few yet to compare."),
        Column("last_published", "DATE", "The current period's last day with a page."),
    ),
)

PRESENCE_TABLES = (
    PRESENCE,
    DESK_PRESENCE,
    TOPIC_PRESENCE,
    AUTHOR_PRESENCE,
    AUTHOR_GENDER_PRESENCE,
    ORGANIZATION_PRESENCE,
    SCORECARD,
)
