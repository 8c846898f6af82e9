"""The targets of a workbook's hyperlinks, which openpyxl's streaming mode does not read."""

import posixpath
import re

from verity_eq.sources import limits
from verity_eq.sources.formats.office import OfficePackage, get_attribute
from verity_eq.sources.formats.xml import get_child_text, get_local_name

_WORKBOOK_PART = "xl/workbook.xml"
_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)


def load_hyperlinks(package: OfficePackage, sheet_title: str) -> dict[tuple[int, int], str]:
    """Return `{(row, column): target}` for the links and HYPERLINK formulas of a sheet. Both are 1-based."""
    from openpyxl.utils.cell import coordinate_to_tuple

    def load_targets(part: str) -> dict[str, str]:
        directory, base_name = posixpath.split(part)
        links = package.iter_elements(f"{directory}/_rels/{base_name}.rels", "Relationship")
        return {link.get("Id"): link.get("Target", "") for link in links}

    sheet_ids = {
        sheet.get("name"): get_attribute(sheet, "id") for sheet in package.iter_elements(_WORKBOOK_PART, "sheet")
    }
    part = posixpath.join("/xl", load_targets(_WORKBOOK_PART).get(sheet_ids.get(sheet_title, ""), "")).lstrip("/")
    if not package.has_part(part) or not _mentions_hyperlinks(package, part):
        return {}
    targets, hyperlinks = load_targets(part), {}
    for element in package.iter_elements(part, "c", "hyperlink"):
        if get_local_name(element) == "hyperlink":
            reference, target = element.get("ref"), targets.get(get_attribute(element, "id"))
        else:
            formula = _FORMULA.match(get_child_text(element, "{*}f"))
            reference, target = element.get("r"), formula and formula[1]
        if reference and target and ":" not in reference and target.lower().startswith("http"):
            hyperlinks[coordinate_to_tuple(reference)] = target
    return hyperlinks


def _mentions_hyperlinks(package: OfficePackage, part: str) -> bool:
    """Search the bytes of `part`, which is much faster than parsing it."""
    with package.archive.open(part) as stream:
        previous_tail = b""
        while chunk := stream.read(limits.MB):
            if b"hyperlink" in (previous_tail + chunk).lower():
                return True
            previous_tail = chunk[-16:]
    return False
