"""Exports of several files, in which a file's path decides whether it is a post: Substack, Medium, Google Takeout."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from verity_eq.errors import VerityError
from verity_eq.sources.errors import RecordError
from verity_eq.sources.formats.medium import is_medium_post
from verity_eq.sources.formats.substack import PostIndex, is_substack_index, load_post_index, parse_substack_post
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.options import SourceOptions
from verity_eq.sources.records import RawPage

# Each relative to the export's root.
_SUBSTACK_DATA = re.compile(r"posts\.csv|(?:email_list|pledges|posts/)[^/]*\.csv")
_MEDIUM_DATA = re.compile(
    r"README\.html|(?:blocks|bookmarks|claps|highlights|interests|ips|lists|newsletters|partner-program|profile|"
    r"sessions|twitter|facebook|memberships|notes|[a-z]+-following)/.*|([\w-]+)/\1[\w-]*\.html"
)
_BLOGGER_DATA = re.compile(r"(?:settings|followers)\.csv|theme-[\w-]+\.(?:html|xml)")
_TAKEOUT_DATA = re.compile(r"archive_browser\.html|Blogger/(?!Blogs/[^/]+/feed\.atom$).*")

DocumentParser = Callable[[SourceFile, SourceOptions], RawPage]


class ExportLayout:
    """The exports among the files of a directory or an archive."""

    def __init__(self, files: Mapping[PurePosixPath, Callable[[], SourceFile]]) -> None:
        self.post_indexes: dict[PurePosixPath, PostIndex] = {}
        self.data_patterns: dict[tuple[PurePosixPath, re.Pattern[str]], str] = {}
        probed_directories = set()
        for path, get_file in files.items():
            with suppress(VerityError):  # The error is reported when the file is loaded.
                if path.name == "posts.csv" and path.parent / "posts" in {other.parent for other in files}:
                    self._add_substack_export(path, get_file())
                elif path.name == "feed.atom":
                    self._add_blogger_export(path, get_file())
                elif path.parent.name == "posts" and path.suffix == ".html" and path.parent not in probed_directories:
                    probed_directories.add(path.parent)
                    if is_medium_post(get_file()):
                        self.data_patterns[path.parent.parent, _MEDIUM_DATA] = "Medium"

    def find_parser(self, path: PurePosixPath) -> DocumentParser | None:
        """Return the parser for `path`, or None if its suffix decides."""
        if path.suffix == ".html" and (index := self.post_indexes.get(path.parent)) is not None:
            return partial(parse_substack_post, path.stem, index)
        for (root, pattern), platform in self.data_patterns.items():
            if path.is_relative_to(root) and pattern.fullmatch(str(path.relative_to(root))):
                return partial(_reject_data_file, platform)
        return None

    def _add_substack_export(self, path: PurePosixPath, file: SourceFile) -> None:
        if is_substack_index(file):
            self.post_indexes[path.parent / "posts"] = load_post_index(file)
            self.data_patterns[path.parent, _SUBSTACK_DATA] = "Substack"

    def _add_blogger_export(self, path: PurePosixPath, file: SourceFile) -> None:
        from verity_eq.sources.formats.blogger import is_blogger_export

        if is_blogger_export(file):
            self.data_patterns[path.parent, _BLOGGER_DATA] = "Blogger"
            if path.match("Blogger/Blogs/*/feed.atom"):
                self.data_patterns[path.parents[3], _TAKEOUT_DATA] = "Blogger"


def _reject_data_file(platform: str, file: SourceFile, options: SourceOptions) -> RawPage:
    raise RecordError("not a post", f"account data of a {platform} export")
