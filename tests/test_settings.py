import re

import pytest

from tests.homes import build_page
from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.settings import Settings, load_settings
from verity_eq.user_inputs import VERTICAL_SETTINGS, UserInputs


def test_the_template_sets_nothing_and_each_of_its_examples_is_valid(tmp_path):
    (home := Home(tmp_path)).create()
    assert load_settings(home) == Settings()
    home.settings.write_text(re.sub(r'^# (?=\w+ =|\[|")', "", home.settings.read_text(), flags=re.MULTILINE))
    settings = load_settings(home)
    assert (settings.method, settings.sentiment_model) == ("post", tmp_path / "sentiment.bin")
    assert settings.url_paths == {"/money": "Personal Finance"}


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("metod = 'post'", "unknown setting `metod`. Valid settings: .*method"),
        ("count_quoted = 'no'", "invalid value for `count_quoted`"),
        ("false_discovery_rate = 5", "invalid value for `false_discovery_rate`"),
        ("[sections]\nFootie = 'Ball games'", "'Ball games' is not an IAB name"),
        ("[targets]\nsources = 50", "invalid value for `targets.sources` .*write 0.5 for 50%"),
        ("[targets]\npeople = '50%'", "'50%' is not a share"),
        ("[targets]\npeople = nan", "nan is not a share"),
        ("[publishers.a.targets]\nquotes = 0.5", "Valid settings: headline_names, people, sources"),
        ("[publishers.a]\nseed = 1", "Valid settings: desks, sections, targets, url_paths"),
        ("[desks]\nFootball = 'Sport'", "a desk is a list of sections"),
        ("[desks]\nNews = ['UK']\nHome = ['uk ']", "'uk ' is in both 'News' and 'Home'"),
        ("min_author_pages = 0", "invalid value for `min_author_pages`"),
        ("method = post", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, expected_message):
    (home := Home(tmp_path)).settings.write_text(text)
    with pytest.raises(VerityError, match=expected_message):
        load_settings(home)


def test_a_publishers_own_targets_and_desks_take_precedence_and_leave_verticals_alone(tmp_path):
    (home := Home(tmp_path)).settings.write_text("""
        targets = { sources = 0.5, headline_names = 0.4 }
        desks = { Sport = ["Football", "Chess"] }
        publishers."www.A.example" = { targets = { sources = 0.3 }, desks = { Games = ["chess"] } }
    """)
    inputs = UserInputs(home)
    assert inputs.settings.get_targets("a.example") == {"sources": 0.3, "headline names": 0.4}
    assert inputs.settings.get_targets("b.example") == {"sources": 0.5, "headline names": 0.4}
    assert [inputs.settings.map_sections_to_desks(name)["chess"] for name in ("a.example", "b")] == ["Games", "Sport"]
    assert inputs.get_version(VERTICAL_SETTINGS) == UserInputs(Home(tmp_path / "empty")).get_version(VERTICAL_SETTINGS)


def test_the_posts_method_gives_each_name_its_nearby_adjectives_and_a_score(create_home):
    home = create_home("method = 'post'")
    home.run([build_page("a", "Alice Moreno bought a red car. She was happy. Robert Hale sold an old house.")])
    assert home.query_rows("SELECT adjective, gender FROM adjectives ORDER BY 1") == [
        ("old", "male"),
        ("red", "female"),
    ]
    assert home.query_column("SELECT DISTINCT kind FROM person_mentions") == ["name"]
    (similarity,) = home.query_column("SELECT similarity FROM scores WHERE vertical = 'all' AND sentiment = 'all'")
    assert 0 < similarity < 1
