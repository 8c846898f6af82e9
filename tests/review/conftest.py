import pytest

from tests.report.conftest import browser  # noqa: F401
from tests.review.helpers import PAGES


@pytest.fixture(scope="session")
def original_review_home(create_home):
    home = create_home()
    home.run(PAGES)
    return home


@pytest.fixture
def review_home(original_review_home, tmp_path):
    return original_review_home.copy_to(tmp_path / "home")
