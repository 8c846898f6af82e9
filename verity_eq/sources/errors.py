"""Errors in sources. A `RecordError` skips one record, and a `VerityError` rejects the whole file."""

from verity_eq.errors import VerityError
from verity_eq.sources import limits


class RecordError(Exception):
    """The reason to skip one record. Parsers yield it instead of the record, and continue."""

    def __init__(self, reason: str, detail: str | None = None, url: str | None = None) -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason, self.detail, self.url = reason, detail, url
        self.legacy_texts: tuple[str, ...] = ()  # As in `RawPage`.


class RecordTooLargeError(RecordError):
    def __init__(self, max_bytes: int = limits.MAX_RECORD_BYTES) -> None:
        super().__init__("record too large", f"over {max_bytes // limits.MB} MB")


class RecordTooDeepError(RecordError):
    def __init__(self) -> None:
        super().__init__("nested too deeply", f"over {limits.MAX_NESTING_DEPTH} levels")


class FileTooDeepError(VerityError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is nested over {limits.MAX_NESTING_DEPTH} levels deep. Export flatter records.")


class DecompressionLimitError(VerityError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} decompresses to over {limits.MAX_COMPRESSION_RATIO} times its size. "
            "If you trust it, decompress it first."
        )


class CorruptFileError(VerityError):
    def __init__(self, name: str, cause: Exception | str) -> None:
        summary = " ".join(str(cause).split())[:200]
        super().__init__(f"{name} is damaged, truncated or not in its suffix's format ({summary}). Export it again.")
