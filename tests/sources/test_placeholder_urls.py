import pytest

from verity_eq.sources.formats.placeholder_urls import may_be_placeholder


@pytest.mark.parametrize(
    ("path", "expected"), [("/0", False), ("/x/", False), ("/17", False), ("/?p=0", True), ("/tbc", True)]
)
def test_a_short_slug_identifies_one_page_and_a_zero_id_does_not(path, expected):
    assert may_be_placeholder(f"https://north.example{path}") == expected
