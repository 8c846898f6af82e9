"""The four word clouds of a domain or partition as one PNG image, for Dagster's metadata."""

from io import BytesIO
from itertools import product

import polars as pl
from duckdb import DuckDBPyConnection

from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.grouping import label_as_all
from verity_eq.analysis.similarity import rank_words
from verity_eq.report.clouds import CANVAS_HEIGHT, CANVAS_WIDTH, COLORS, build_cloud_words, load_font
from verity_eq.report.formatting import GENDER_NOUNS
from verity_eq.schema.constants import ALL, BINARY_GENDERS

PIXELS_PER_UNIT = 2
CAPTION_HEIGHT = 12  # In canvas units.
CAPTION_FONT_SIZE = 14  # In pixels.
_SENTIMENTS = ("positive", "negative")


def render_cloud_png(connection: DuckDBPyConnection, domain: str, vertical: str = ALL) -> bytes | None:
    """Return the image, or `None` if no cloud has enough words. Layouts that the report computed are reused."""
    uses = AnalysisDataset(connection, [domain]).uses.filter(pl.col("sentiment").is_in(_SENTIMENTS))
    uses = label_as_all(uses, "vertical") if vertical == ALL else uses.filter(vertical=vertical)
    words = build_cloud_words(rank_words(uses)).drop_nulls("x")
    if words.is_empty():
        return None
    from PIL import Image, ImageDraw

    panel_height = CANVAS_HEIGHT + CAPTION_HEIGHT
    image = Image.new("RGB", (2 * CANVAS_WIDTH * PIXELS_PER_UNIT, 2 * panel_height * PIXELS_PER_UNIT), "white")
    draw = ImageDraw.Draw(image)
    for (row, sentiment), (column, gender) in product(enumerate(_SENTIMENTS), enumerate(BINARY_GENDERS)):
        left, top = column * CANVAS_WIDTH, row * panel_height + CAPTION_HEIGHT
        cloud = words.filter(sentiment=sentiment, gender=gender)
        caption = f"{GENDER_NOUNS[gender].title()}, {sentiment}{'' if cloud.height else ': too few words'}"
        position = ((left + CANVAS_WIDTH / 2) * PIXELS_PER_UNIT, top * PIXELS_PER_UNIT)
        draw.text(position, caption, "black", load_font(CAPTION_FONT_SIZE), anchor="md")
        for word, x, y, size, color_index in cloud.select("adjective", "x", "y", "size", "color_index").iter_rows():
            position = (round((left + x) * PIXELS_PER_UNIT), round((top + y) * PIXELS_PER_UNIT))
            draw.text(position, word, COLORS[color_index], load_font(max(1, int(size * PIXELS_PER_UNIT))), anchor="ls")
    buffer = BytesIO()
    image.quantize(32, Image.Quantize.FASTOCTREE).save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()
