"""The files in a directory or zip archive, in sorted order."""

import mimetypes
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from verity_eq.sources.io.files import SourceFile, check_zip_archive

_ASSET_TYPES = ("image/", "audio/", "video/", "font/", "text/css", "text/javascript", "application/javascript")
_ASSET_SUFFIXES = frozenset(".webp .avif .woff .woff2 .ttf .otf .eot .map .webmanifest".split())
_IGNORED_NAMES = frozenset(("__macosx", "node_modules", "thumbs.db", "desktop.ini", "robots.txt"))


def walk_directory(directory: Path, ancestors: tuple[Path, ...] = ()) -> Iterator[Path | OSError]:
    if directory.resolve() in ancestors:  # A symbolic link cycle.
        return
    try:
        paths = sorted(directory.iterdir())
    except OSError as error:
        yield error
        return
    names = {path.name for path in paths}
    for path in paths:
        if _is_ignored(PurePath(path.name)):
            continue
        if not path.is_dir():
            yield path
        elif not _is_saved_assets_directory(path, names) and not (path / "verity.duckdb").exists():
            yield from walk_directory(path, (*ancestors, directory.resolve()))


@contextmanager
def open_archive_members(file: SourceFile) -> Iterator[list[SourceFile]]:
    with file.open_seekable() as stream, zipfile.ZipFile(stream) as archive:
        check_zip_archive(archive, file)
        names = set(archive.namelist())
        yield [
            SourceFile(f"{file.name}/{path}", member.compress_size, partial(archive.open, member), file.encoding)
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if not member.is_dir()
            and not _is_ignored(path := PurePosixPath(member.filename))
            and not any(_is_saved_assets_directory(parent, names) for parent in path.parents)
        ]


def _is_ignored(path: PurePath) -> bool:
    """Return whether `path` is a hidden file, a lock file or a static asset such as an image or a script."""
    if any(part.startswith((".", "~$")) or part.lower() in _IGNORED_NAMES for part in path.parts):
        return True
    media_type = mimetypes.types_map.get(path.suffix.lower(), "")
    return path.suffix.lower() in _ASSET_SUFFIXES or media_type.startswith(_ASSET_TYPES)


def _is_saved_assets_directory(directory: PurePath, names: set[str]) -> bool:
    """Browsers save the assets and advertisement frames of "story.html" in "story_files"."""
    stems = (directory.name.removesuffix("_files"), str(directory).removesuffix("_files"))
    return directory.name.endswith("_files") and any(
        stem + suffix in names for stem in stems for suffix in (".html", ".htm")
    )
