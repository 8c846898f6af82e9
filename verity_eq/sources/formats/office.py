"""The XML parts of Word and Excel files."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from verity_eq.sources.formats.xml import iter_xml_records
from verity_eq.sources.io.files import SourceFile


@dataclass(frozen=True)
class OfficePackage:
    archive: zipfile.ZipFile
    name: str

    def has_part(self, part: str) -> bool:
        return part in self.archive.namelist()

    def iter_elements(self, part: str, *names: str) -> Iterator[Any]:
        """Yield the outermost elements of `part` with one of the local `names`. A missing part has none."""
        if self.has_part(part):
            yield from iter_xml_records(SourceFile(f"{self.name}/{part}", 0, partial(self.archive.open, part)), names)


def get_attribute(element: Any, name: str) -> str:
    """Return an attribute by its local name, since Strict and Transitional OOXML use different namespaces."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.rpartition("}")[2] == name), "")
