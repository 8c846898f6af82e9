from functools import cache

import pytest

pytest.register_assert_rewrite("tests.homes")


def pytest_collection_modifyitems(items):
    for item in items:
        if "create_home" in item.fixturenames:
            item.add_marker(pytest.mark.model)


@pytest.fixture(scope="session")
def create_home(tmp_path_factory):
    """A factory of empty homes. Their runs share one copy of BERT."""
    from tests.homes import HomeFixture
    from verity_eq import context

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(context, "Embedder", cache(context.Embedder))
        yield lambda settings="": HomeFixture(tmp_path_factory.mktemp("homes") / "home").configure(settings)


@pytest.fixture(scope="session")
def populated_home(create_home):
    """A home that has ingested `PAGES` from the command line. Tests must not change it."""
    from tests.homes import PAGES

    home = create_home()
    assert home.run_command("run", home.write_pages(PAGES)) == 0
    return home


@pytest.fixture
def home(populated_home, tmp_path):
    """A copy of `populated_home`, for one test to change."""
    return populated_home.copy_to(tmp_path / "home")


@pytest.fixture(scope="session")
def later_tables(create_home):
    """The tables of one fresh run on `PAGES` as `LATER_PAGES` revises them."""
    from tests.homes import LATER_PAGES, PAGES

    home = create_home()
    home.run({page["url"]: page for page in PAGES + LATER_PAGES}.values())
    return home.load_tables()
