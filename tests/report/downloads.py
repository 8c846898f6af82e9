import csv
from pathlib import Path


def download_csv(tab, button):
    """Click `button`, and return the rows of the downloaded file."""
    with tab.expect_download() as pending:
        button.click()
    return list(csv.DictReader(Path(pending.value.path()).read_text(encoding="utf-8-sig").splitlines()))
