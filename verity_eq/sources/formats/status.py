"""Whether a row or a document's front matter describes a published post."""

import re
from collections.abc import Callable, Iterable, Mapping

from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.cells import convert_to_names
from verity_eq.sources.records import REVISION_STATUS

STATUS_COLUMNS = (
    "status post_status publish_status publication_status published_status publishing_status article_status "
    "content_status story_status editorial_status page_status entry_status sys_status state publish_state "
    "publication_state workflow workflow_state workflow_status workflow_stage stage moderation_state visibility"
)

_GENERIC_STATUS_KEYS = ("status", "state", "stage", "visibility")
_PUBLISHED_STATUS = re.compile(r"publish(ed)?|live|public|posted|online|active|true|yes|1")
# These values skip a record in any status column.
_UNPUBLISHED_STATUS = re.compile(
    r"(auto|working|first|in)?drafts?|private|(soft)?(trash(ed)?|deleted)|bin(ned)?|unpublish|embargo(ed)?|spiked|"
    r"(un|not|notyet|never|de|tobe)published|(ready)?(to|for)publi(sh|cation)|notlive|takendown|subbing"
)
# These can also describe a bill, a match or a person, so the other values of a generic column decide.
_AMBIGUOUS_STATUS = re.compile(
    r"pending\w*|awaiting\w*|future|scheduled?|queued|removed|(in|needs|under|readyfor|for)?(legal)?(review|approval)|"
    r"inprogress|killed|withdrawn|retracted|rejected|hidden|offline|onhold|submitted|pitch|assigned|spam|idea|"
    r"(in)?edit(ing)?|writing|planned|cancell?ed|disabled|inactive|false|no|0"
)
# The remark in "Draft (v2)", "Draft - needs legal" or "Scheduled for 3 May".
_REMARK = re.compile(r"(?<=\w)(?:\s*[(:,;]|\s+[-–—]\s|\s+v?\d|(?<=ed)\s+(?:for|until|on|by)\b).*", re.DOTALL)
_MAX_STATUS_CHARACTERS = 60
_REVISION_STATUSES = frozenset(("inherit", "revision", "autosave"))
_REVISION_SLUG = re.compile(r"\d+-(revision|autosave)(-v?\d+)?")
_BOOLEANS = {"true": True, "yes": True, "y": True, "t": True, "on": True, "1": True, "1.0": True}
_BOOLEANS |= {"false": False, "no": False, "n": False, "f": False, "off": False, "0": False, "0.0": False}
_PUBLISHED_FLAGS = ("published", "ispublished", "publish", "islive")
_STATUS_BY_FLAG = {
    f"{prefix}{status}": status
    for status in ("draft", "private", "deleted", "trashed", "scheduled", "unpublished")
    for prefix in ("", "is")
}
_DELETION_TIME = re.compile(r"(?!0001-01-01|1970-01-01).*[1-9]")  # Both dates are null values.
_NON_POST_TYPE = re.compile(
    r"page|attachment|comment|nav_menu_item|custom_css|customize_changeset|oembed_cache|user_request|product(_variation)?|"
    r"feedback|(wp|wpcf7|shop|elementor|flamingo)_\w+|acf-[\w-]+"
)


def parse_boolean(cell: object) -> bool | None:
    return _BOOLEANS.get(str(cell).strip().lower()) if isinstance(cell, str | int | float) else None


def find_unpublished_status(
    cells: Mapping[str, object], status_keys: list[str], is_status_column: Callable[[str], bool] = lambda key: True
) -> str | None:
    """Return a status such as "draft", or None for a published record. `cells` has normalised column names.

    `is_status_column` is called only for an ambiguous value in a column with a generic name.
    """
    slug = cells.get("postname") or cells.get("slug")
    if _get_post_type(cells) == "revision" or (isinstance(slug, str) and _REVISION_SLUG.fullmatch(slug)):
        return REVISION_STATUS
    if str(cells.get("id")).startswith("drafts."):  # Sanity's.
        return "draft"
    is_declared_published = False
    is_dated = str(cells.get("published"))[:1].isdigit()
    for key in status_keys if is_dated else (*status_keys, "published"):
        if key not in cells or not (status := _get_status_label(cells[key])):
            continue
        status_key = _normalise_status(status)
        if status_key in _REVISION_STATUSES:
            return REVISION_STATUS
        if _UNPUBLISHED_STATUS.fullmatch(status_key) or (
            _AMBIGUOUS_STATUS.fullmatch(status_key)
            and key != "published"
            and (key not in _GENERIC_STATUS_KEYS or is_status_column(key))
        ):
            return status if parse_boolean(status) is None else f"{key} is {status}"
        is_declared_published |= status_key.startswith("publish")
    for key in _PUBLISHED_FLAGS:
        if key in cells and parse_boolean(cells[key]) is False:
            return "draft"
    for key in sorted(_STATUS_BY_FLAG.keys() & cells.keys()):
        if parse_boolean(cells[key]) and not (is_declared_published and key.endswith("scheduled")):
            return _STATUS_BY_FLAG[key]
    if _DELETION_TIME.match(str(cells.get("deletedat") or cells.get("trashedat") or "")):
        return "deleted"
    content = cells.get("content")
    has_password = str(cells.get("postpassword") or "").strip() not in ("", "NULL", "\\N", "nan")
    is_protected = has_password or (isinstance(content, dict) and content.get("protected") is True)
    return "protected by a password" if is_protected else None


def find_foreign_status_keys(rows: Iterable[Mapping[str, object]], status_keys: list[str]) -> frozenset[str]:
    """Return the keys of the columns that have an unknown value, and none that is specific to publishing."""
    unknown_keys, publishing_keys = set(), set()
    for cells in rows:
        for key in status_keys:
            if key in cells and (status := _normalise_status(_get_status_label(cells[key]))):
                if _PUBLISHED_STATUS.fullmatch(status) or _UNPUBLISHED_STATUS.fullmatch(status):
                    publishing_keys.add(key)
                elif not _AMBIGUOUS_STATUS.fullmatch(status):
                    unknown_keys.add(key)
    return frozenset(unknown_keys - publishing_keys)


def _get_status_label(cell: object) -> str:
    label = next(iter(convert_to_names(cell)), "")
    return label if len(label) <= _MAX_STATUS_CHARACTERS else ""


def _normalise_status(status: str) -> str:
    return re.sub(r"[\W_]+", "", _REMARK.sub("", status.lower().removesuffix(".0")))


def check_post_type(cells: Mapping[str, object]) -> None:
    if _NON_POST_TYPE.fullmatch(post_type := _get_post_type(cells)):
        raise RecordError("not a post", post_type)


def _get_post_type(cells: Mapping[str, object]) -> str:
    """Return WordPress's post type. Only its REST API, which has `date_gmt`, calls that column `type`."""
    return str(cells.get("posttype") or ("dategmt" in cells and cells.get("type")) or "").strip().lower()
