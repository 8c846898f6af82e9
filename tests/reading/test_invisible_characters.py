"""Offsets survive the removal of invisible characters."""

from hypothesis import given, settings
from hypothesis import strategies as st

from verity_eq.reading.invisible_characters import VisibleText
from verity_eq.schema.reading import Mention, Reading


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("aB .\xad\u200b\u200d\ufeff", max_size=20))
def test_each_visible_letter_maps_to_its_original_offset(text: str) -> None:
    visible_text = VisibleText(text)
    mentions = [
        Mention(0, index, index + 1, "name", 0, "full", False)
        for index, letter in enumerate(visible_text.text)
        if letter in "aB"
    ]
    reading = visible_text.restore_offsets(Reading.create_empty()._replace(mentions=mentions))
    assert [(row.start_char, row.end_char) for row in reading.mentions] == [
        (index, index + 1) for index, letter in enumerate(text) if letter in "aB"
    ]
