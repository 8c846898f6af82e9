"""Encoding detection on English text, where only names and punctuation are not ASCII."""

from pathlib import Path

import pytest

from tests.sources.samples import LONG_TEXT, format_csv, get_texts, load_records

WESTERN_TEXTS = [
    "José García won.",
    "Zoë Müller said: “It’s £5.”",
    "Renée Lefèvre and François Côté didn’t agree — at first.",
    "Begoña Muñoz met João Simões and Søren Møller in São Paulo.",
]
CENTRAL_EUROPEAN_TEXTS = [
    "Łukasz Wałęsa won.",
    "Jiří Dvořák said: “It’s over.”",
    "Luka Modrić and Novak Đoković didn’t agree – at first.",
    "Iga Świątek met Małgorzata Wiśniewska in Gdańsk.",
]
# Valid cp1252 that resembles another code page.
CP1252_TEXTS = [
    "Ann paid £5.",
    "Pelé won.",
    "Zoë won.",
    "Ann didn’t win.",
    "Seán Ó Briain and Niccolò Verdi won.",
    "Ségolène and Nicolás ate crème brûlée and hors d’œuvres.",
    "Ole Solskjær and Guðrún Þórsdóttir won.",
    "She moved 5 km³ of ice at 20°C and asked: “¿Qué?”",
    "RENÉE LEFÈVRE AND ŽIŽEK WIN",
]
CASES = [
    *((encoding, WESTERN_TEXTS) for encoding in ("cp1252", "mac-roman", "utf-8")),
    *((encoding, CENTRAL_EUROPEAN_TEXTS) for encoding in ("cp1250", "utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
    *((encoding, [text]) for encoding in ("cp1252", "mac-roman", "utf-8") for text in WESTERN_TEXTS[:3]),
    *((encoding, [text]) for encoding in ("cp1250", "utf-8") for text in CENTRAL_EUROPEAN_TEXTS),
    *(("cp1252", [text]) for text in CP1252_TEXTS),
]


@pytest.mark.parametrize("padding", ["", f" {LONG_TEXT * 20}"], ids=["short", "long"])
@pytest.mark.parametrize(("encoding", "texts"), CASES)
def test_csv_encoding_is_detected(tmp_path: Path, encoding: str, texts: list[str], padding: str) -> None:
    expected = [text + padding for text in texts]
    content = format_csv([{"domain": "a.example", "text": text} for text in expected]).encode(encoding)
    assert get_texts(load_records(tmp_path / "pages.csv", content)) == expected


def test_one_garbled_name_does_not_change_the_encoding_of_a_cp1252_file(tmp_path: Path) -> None:
    text = " ".join([*WESTERN_TEXTS, "Luka Modriæ lost.", LONG_TEXT]).strip()
    assert get_texts(load_records(tmp_path / "page.txt", text.encode("cp1252"), domain="a.example")) == [text]
