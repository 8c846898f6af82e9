"""Word cloud layout, shared by the HTML report and the PNG in Dagster's metadata."""

import math
from bisect import bisect
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from verity_eq.analysis.grouping import BY_GENDER, Grouping
from verity_eq.schema.constants import ALL

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont, ImageFont

CANVAS_WIDTH, CANVAS_HEIGHT = 180, 108  # Coarse, because the cost of a layout grows with the area.
MAX_WORDS = 30
MIN_WORDS = 8  # A cloud with fewer words gets no layout, and the report lists them.
MIN_FONT_SIZE, MAX_FONT_SIZE = 7, 20
MAX_SINGLE_USE_FONT_SIZE = 9  # Keeps the words of a sparse cloud small.
FILL_RATIO = 0.5  # The target fraction of the layout area that word boxes cover.
WORD_MARGIN = 2
# All clouds share one color scale: the word's share of its cloud's uses.
SHARE_THRESHOLDS = (0.01, 0.02, 0.05, 0.1)
COLORS = ("#77737f", "#74609b", "#613fa0", "#461f80", "#22084d")

_PLACEHOLDER_ADVANCE = 0.6  # The character width of wordcloud's monospaced font, in ems.
_PLACEHOLDER_PADDING = 0.9  # In characters. A bar is drawn in the middle of its cell, so the outer halves are empty.
_LINE_HEIGHT = 0.98  # The height of a word's box, in ems.
_ASCENT = 0.76  # From the top of a word's box to its baseline, in ems.


class WordPlacement(NamedTuple):
    x: float
    y: float  # The baseline.
    size: float
    width: float


class _Placeholder(str):
    """A string that compares by identity, so that placeholders of equal length are distinct dictionary keys."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__


def build_cloud_words(ranked_words: pl.DataFrame) -> pl.DataFrame:
    """Return the words of each gender's cloud for each sentiment."""
    return lay_out_clouds(ranked_words.filter(pl.col("sentiment") != ALL), BY_GENDER)


def lay_out_clouds(ranked_words: pl.DataFrame, grouping: Grouping) -> pl.DataFrame:
    """Return the words of each group's cloud in each cell, with `color_index` and a nullable placement."""
    cloud_key = (*grouping.cell, grouping.column)
    words = (
        grouping.filter_rows(ranked_words)
        .with_columns(total=pl.col("uses").sum().over(cloud_key))
        .filter(pl.col("rank") <= MAX_WORDS)
    )
    clouds = words.group_by(cloud_key, maintain_order=True).agg("adjective", "uses").drop(cloud_key)
    placements = [
        placement or (None,) * len(WordPlacement._fields)
        for adjectives, use_counts in clouds.iter_rows()
        for placement in compute_layout(tuple(adjectives), tuple(use_counts))
    ]
    color_indices = [bisect(SHARE_THRESHOLDS, share) for share in words["uses"] / words["total"]]
    columns = pl.DataFrame(placements, schema=dict.fromkeys(WordPlacement._fields, pl.Float64), orient="row")
    return words.with_columns(*columns, color_index=pl.Series(color_indices, dtype=pl.Int8))


@lru_cache(maxsize=1024)
def compute_layout(words: tuple[str, ...], use_counts: tuple[int, ...]) -> tuple[WordPlacement | None, ...]:
    """Return a placement for each of `words`, which are sorted by descending use count. `None` if it does not fit."""
    if len(words) < MIN_WORDS:
        return (None,) * len(words)
    em_widths = np.array([sum(map(_measure_character, word)) for word in words])
    # WordCloud detects collisions with drawn pixels, but browsers draw the words in their own fonts. So it lays out
    # full-height placeholders of the words' widths.
    lengths = np.maximum(np.ceil(em_widths / _PLACEHOLDER_ADVANCE + _PLACEHOLDER_PADDING).astype(int), 3)
    placeholders = [_Placeholder("|" * length) for length in lengths]
    box_widths = lengths * _PLACEHOLDER_ADVANCE
    font_sizes = _choose_font_sizes(box_widths, np.array(use_counts))
    width, height = _choose_layout_area(box_widths, font_sizes)

    from wordcloud import WordCloud

    cloud = WordCloud(
        font_path=_get_placeholder_font_path(),
        width=width,
        height=height,
        margin=WORD_MARGIN,
        prefer_horizontal=1,
        relative_scaling=1,  # Font sizes are then proportional to the given frequencies.
        max_font_size=int(font_sizes.max()),
        min_font_size=min(MIN_FONT_SIZE - 1, int(font_sizes.min())),  # A word that does not fit is shrunk to this.
        random_state=0,
        color_func=lambda *args, **kwargs: "black",  # The default would import matplotlib.pyplot.
    ).generate_from_frequencies(dict(zip(placeholders, font_sizes.tolist(), strict=True)))
    placements: dict[int, WordPlacement] = {}
    for (placeholder, _), size, (top, left), *_ in cloud.layout_:
        index = placeholders.index(placeholder)
        # Font hinting can make the placeholder smaller than planned. The word then shrinks with it.
        advance, box_height = _measure_placeholder_bar(size)
        size = min(
            size, box_height / _LINE_HEIGHT, advance * (lengths[index] - _PLACEHOLDER_PADDING) / em_widths[index]
        )
        x = (CANVAS_WIDTH - width) / 2 + left + (advance * lengths[index] - size * em_widths[index]) / 2
        y = (CANVAS_HEIGHT - height) / 2 + top + size * _ASCENT
        placements[index] = WordPlacement(*(round(float(value), 1) for value in (x, y, size, size * em_widths[index])))
    return tuple(map(placements.get, range(len(words))))


def _choose_font_sizes(box_widths: np.ndarray, use_counts: np.ndarray) -> np.ndarray:
    """Return integer sizes that make a word's area proportional to its uses, within the limits and the canvas."""
    scales = np.sqrt(use_counts / use_counts[0])
    fitting_size = math.sqrt(FILL_RATIO * CANVAS_WIDTH * CANVAS_HEIGHT / (box_widths * scales**2).sum())
    largest_size = min(MAX_FONT_SIZE, MAX_SINGLE_USE_FONT_SIZE * math.sqrt(use_counts[0]), fitting_size)
    sizes = np.maximum(largest_size * scales, MIN_FONT_SIZE).round()
    return np.minimum(sizes, (CANVAS_WIDTH - 3 * WORD_MARGIN) // box_widths).clip(1).astype(int)


def _choose_layout_area(box_widths: np.ndarray, font_sizes: np.ndarray) -> tuple[int, int]:
    """Return the width and height of the centered area to fill, so that a sparse cloud stays compact."""
    widths = box_widths * font_sizes + WORD_MARGIN
    box_area = (widths * (font_sizes + WORD_MARGIN)).sum()
    scale = max(math.sqrt(box_area / (FILL_RATIO * CANVAS_WIDTH * CANVAS_HEIGHT)), 1.1 * widths.max() / CANVAS_WIDTH)
    return round(CANVAS_WIDTH * min(scale, 1)), round(CANVAS_HEIGHT * min(scale, 1))


def _get_placeholder_font_path() -> str:
    """Return wordcloud's bundled font. Its default can be replaced through the FONT_PATH environment variable."""
    return str(files("wordcloud") / "DroidSansMono.ttf")


@cache
def _measure_placeholder_bar(font_size: int) -> tuple[float, float]:
    """Return the advance width and the drawn height of one bar, in canvas units."""
    from PIL import ImageFont

    font = ImageFont.truetype(_get_placeholder_font_path(), font_size)
    return font.getlength("|"), font.getbbox("|", anchor="lt")[3]


@cache
def load_font(size: float) -> FreeTypeFont | ImageFont:
    from PIL import ImageFont

    return ImageFont.load_default(size)


@cache
def _measure_character(character: str) -> float:
    """Return the advance width in ems, in a proportional font."""
    return load_font(100).getlength(character) / 100 or 0.1
