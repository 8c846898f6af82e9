"""Files as byte or text streams, with decompression, decoding and size limits."""

import bz2
import gzip
import io
import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from verity_eq.errors import VerityError
from verity_eq.sources import limits
from verity_eq.sources.errors import CorruptFileError, DecompressionLimitError, RecordError, RecordTooLargeError
from verity_eq.sources.io.encoding import detect_encoding

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}


class _LimitedStream(io.RawIOBase):
    """A stream that raises `error` when more than `remaining_bytes` bytes are read from it."""

    def __init__(self, stream: IO[bytes], remaining_bytes: int, error: Exception) -> None:
        self.stream, self.remaining_bytes, self.error = stream, remaining_bytes, error

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        self.remaining_bytes -= len(data)
        if self.remaining_bytes < 0:
            raise self.error
        buffer[: len(data)] = data
        return len(data)


@dataclass(frozen=True)
class SourceFile:
    """A file on disk or in a zip archive. It can be opened any number of times."""

    name: str
    size: int
    open_raw: Callable[[], IO[bytes]]
    encoding: str | None = None  # From `--encoding`. It overrides detection.

    @classmethod
    def from_path(cls, path: Path, encoding: str | None = None) -> SourceFile:
        with _translate_io_errors(str(path)):
            if not path.is_file() and path.exists():
                raise VerityError(f"{path} is not a regular file. Save its content to a file and give that.")
            return cls(str(path), path.stat().st_size, lambda: path.open("rb"), encoding)

    @property
    def suffix(self) -> str:
        """The format's suffix: ".csv" for "Pages.CSV.gz"."""
        name = PurePosixPath(self.name.lower())
        return (name.with_suffix("") if name.suffix in _DECOMPRESSORS else name).suffix

    @property
    def _decompressor(self) -> Callable[[IO[bytes]], Any] | None:
        return _DECOMPRESSORS.get(PurePosixPath(self.name.lower()).suffix)

    @cached_property
    def _detected_encoding(self) -> str:
        return detect_encoding(self.read_head(limits.MB))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _translate_io_errors(self.name), ExitStack() as stack:
            stream = stack.enter_context(self.open_raw())
            if self._decompressor:
                decompressed = stack.enter_context(self._decompressor(stream))
                limited_stream = _LimitedStream(
                    decompressed, limits.get_max_decompressed_bytes(self.size), DecompressionLimitError(self.name)
                )
                stream = io.BufferedReader(limited_stream, 1 << 16)
            yield stream

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        with self.open() as stream, ExitStack() as stack:
            if self._decompressor or isinstance(stream, zipfile.ZipExtFile):
                temporary_file = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, temporary_file)
                temporary_file.seek(0)
                yield temporary_file
            else:
                yield stream

    @contextmanager
    def open_text(self, encoding: str | None = None) -> Iterator[IO[str]]:
        """Open as text. Undecodable bytes become lone surrogates, which `check_decoded` reports per record."""
        encoding = self.encoding or encoding or self._detected_encoding
        with self.open() as stream:
            yield io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline=None)

    def check_compression(self) -> None:
        """Reject an oversized or truncated compressed file before parsing, which is much slower."""
        if self._decompressor:
            with self.open() as stream:
                while stream.read(limits.MB):
                    pass

    def read_head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def read(self, max_bytes: int) -> bytes:
        data = self.read_head(max_bytes + 1)
        if len(data) > max_bytes:
            raise RecordTooLargeError(max_bytes)
        return data


def check_decoded(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        excerpt = text[max(error.start - 20, 0) : error.end + 20].encode(errors="replace").decode()
        raise RecordError(
            "wrong text encoding", f"near {excerpt!r}; save the file as UTF-8, or give --encoding"
        ) from None


def iter_lines(stream: IO[str]) -> Iterator[str | None]:
    """Yield each line, or None for a line that exceeds `MAX_RECORD_BYTES`."""
    while line := stream.readline(limits.MAX_RECORD_BYTES + 1):
        if len(line) <= limits.MAX_RECORD_BYTES:
            yield line
            continue
        while line and not line.endswith("\n"):
            line = stream.readline(limits.MB)
        yield None


def check_zip_archive(archive: zipfile.ZipFile, file: SourceFile) -> None:
    """Reject an oversized, encrypted or unsupported archive. zipfile enforces the declared member sizes."""
    if sum(member.file_size for member in archive.infolist()) > limits.get_max_decompressed_bytes(file.size):
        raise DecompressionLimitError(file.name)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise VerityError(f"{file.name} is encrypted. Extract it first.")
    # zipfile decompresses its other methods without a size limit, and does not support Deflate64.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in archive.infolist()):
        raise VerityError(f"{file.name} uses an unsupported compression method. Extract it first.")


@contextmanager
def _translate_io_errors(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise VerityError(f"{name} does not exist. Check the path; a site's address starts with https://.") from None
    except PermissionError:
        raise VerityError(f"{name} cannot be read: permission denied. Check its permissions.") from None
    except UnicodeError as error:
        raise VerityError(f"{name} cannot be decoded ({error}). Save it as UTF-8, or give --encoding.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile) as error:
        raise CorruptFileError(name, error) from None
