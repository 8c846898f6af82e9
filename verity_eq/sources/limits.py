"""Size limits on input. docs/sources.md lists them."""

MB = 1_000_000

MAX_PAGE_CHARACTERS = 1_000_000
MAX_URL_CHARACTERS = 8000
MAX_DOMAIN_CHARACTERS = 253
MAX_RECORD_BYTES = 20 * MB  # One line, row, item, HTML document or response.
MAX_INDEX_BYTES = 60 * MB  # One feed or sitemap. The sitemap protocol allows 50 MiB.
MAX_NESTING_DEPTH = 250
MAX_HTML_ELEMENTS = 100_000
MAX_COMPRESSION_RATIO = 200  # Text compresses about 4:1, and repetitive HTML about 30:1.
DECOMPRESSED_BYTES_ALLOWANCE = 100 * MB  # Allowed at any compression ratio.
MAX_HEADER_ROWS = 100
MAX_SITEMAPS = 50_000
MAX_LINK_DEPTH = 20


def get_max_decompressed_bytes(compressed_bytes: int) -> int:
    return max(DECOMPRESSED_BYTES_ALLOWANCE, MAX_COMPRESSION_RATIO * compressed_bytes)
