import pytest

from tests.sources.samples import LONG_TEXT
from verity_eq.sources.normalize.language import detect_foreign_language

GERMAN = (
    "Die Bürgermeisterin hat am Montag die neue Brücke eröffnet, die seit Jahren geplant war und viel Geld kostet. "
)


@pytest.mark.parametrize(
    "text",
    [
        "Hi.",
        "3-1",
        "Nguyễn Thị Minh beat Małgorzata Wiśniewska.",
        "Sylvie van den Berg met Silke van der Ginkel in Lima on Monday.",
        "Владимир Петров won.",
        "ANA MARÍA GARCÍA DE LA TORRE WINS",
        "juan carlos gutiérrez beat josé luis álamo torrens",
        "Winners: " + "Mehmet Yılmaz, Ayşe Demir, Jukka Häkkinen, Siti Nurhaliza, " * 20,
        "siti rahmawati and budi santoso wijaya met dewi lestari kusuma in jakarta on monday " * 5,
        f'She said: "{GERMAN}" {LONG_TEXT}',
        LONG_TEXT.lower().replace(",", "").replace(".", ""),
    ],
)
def test_english_is_never_skipped(text):
    assert detect_foreign_language(text) is None


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (GERMAN, "German"),
        (GERMAN.lower() * 4, "German"),
        (f"{LONG_TEXT}\n\n{GERMAN * 200}", "German"),
        ("La alcaldesa inauguró el lunes el nuevo puente, que llevaba años en obras.", "Spanish"),
        ("La maire a inauguré lundi le nouveau pont de « Game of Thrones », prévu depuis des années.", "French"),
        ("De burgemeester was maandag in de stad en had het over de nieuwe brug of tunnel die er komt.", "Dutch"),
        ("В понедельник мэр открыла новый мост, который строили много лет.", "Russian"),
        ("市長は月曜日に、長年計画されていた新しい橋を開通させました。", "Japanese"),
    ],
    ids=lambda value: value[:12],
)
def test_foreign_language_is_identified(text, language):
    assert detect_foreign_language(text) == language
