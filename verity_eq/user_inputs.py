"""The files that a user edits in a home, and a version for each part of them that decides a table."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

from verity_eq.analysis.themes import Themes, load_themes
from verity_eq.home import Home
from verity_eq.identity.overrides import OverrideRule, load_override_rules
from verity_eq.reading.api import ReadingSettings
from verity_eq.reading.extraction.attributes.word_list_files import WordList, load_custom_word_lists
from verity_eq.settings import Settings, load_settings
from verity_eq.versioning import compute_digest

OVERRIDES, THEMES, WORD_LISTS = "overrides", "themes", "word_lists"
VERTICAL_SETTINGS, READING_SETTINGS = "settings/verticals", "settings/reading"
COUNT_QUOTED_SETTING, SEED_SETTING, TEST_SETTINGS = "settings/count_quoted", "settings/seed", "settings/tests"
DESK_SETTINGS, TARGET_SETTINGS, AUTHOR_SETTING = "settings/desks", "settings/targets", "settings/min_author_pages"
BERT_SETTING = "settings/bert_device"


class UserInputs:
    """Each file is loaded once, on first use. An invalid file raises `VerityError` on every use."""

    def __init__(self, home: Home, setting_overrides: Mapping[str, object] | None = None) -> None:
        self.home, self._setting_overrides = home, setting_overrides

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home).model_copy(update=self._setting_overrides)

    @cached_property
    def reading_settings(self) -> ReadingSettings:
        return replace(self.settings.load_reading_settings(), word_lists=self.word_lists)

    @cached_property
    def word_lists(self) -> tuple[WordList, ...]:
        return load_custom_word_lists(self.home.word_lists) if self.settings.method == "default" else ()

    @cached_property
    def themes(self) -> Themes:
        return load_themes(self.home.themes if self.home.themes.exists() else None)

    @cached_property
    def override_rules(self) -> list[OverrideRule]:
        return load_override_rules(self.home.overrides)

    def get_version(self, name: str) -> str:
        """Return a digest of the input `name`. Formatting, comments and unrelated settings do not affect it."""
        return compute_digest(_CONTENT_GETTERS[name](self))

    def get_domain_version(self, name: str, domain: str) -> str:
        """Return a digest of the part of the input `name` that applies to `domain`. See `DOMAIN_INPUT_NAMES`."""
        return compute_digest(_DOMAIN_CONTENT_GETTERS[name](self.settings, domain))


def _select_settings(*names: str) -> Callable[[UserInputs], object]:
    return lambda inputs: inputs.settings.model_dump(mode="json", include=set(names))


def _select_publisher_settings(*names: str) -> Callable[[UserInputs], object]:
    def select_values(inputs: UserInputs) -> object:
        scopes = [(None, inputs.settings), *sorted(inputs.settings.publishers.items())]
        values = [(domain, scope.model_dump(include=set(names), exclude_defaults=True)) for domain, scope in scopes]
        return [(domain, value) for domain, value in values if value]

    return select_values


def _describe_reading_settings(inputs: UserInputs) -> object:
    settings = inputs.settings.load_reading_settings()
    return settings.method, settings.sentiment_model and hashlib.sha256(settings.sentiment_model).hexdigest()


_CONTENT_GETTERS: dict[str, Callable[[UserInputs], object]] = {
    VERTICAL_SETTINGS: _select_publisher_settings("sections", "url_paths"),
    DESK_SETTINGS: _select_publisher_settings("desks"),
    TARGET_SETTINGS: _select_publisher_settings("targets"),
    AUTHOR_SETTING: _select_settings("min_author_pages"),
    READING_SETTINGS: _describe_reading_settings,
    COUNT_QUOTED_SETTING: _select_settings("count_quoted"),
    BERT_SETTING: _select_settings("bert_device"),
    SEED_SETTING: _select_settings("seed"),
    TEST_SETTINGS: _select_settings("permutations", "false_discovery_rate"),
    OVERRIDES: lambda inputs: [rule._replace(line_number=0) for rule in inputs.override_rules],
    THEMES: lambda inputs: inputs.themes.version,
    WORD_LISTS: lambda inputs: inputs.word_lists,
}
_DOMAIN_CONTENT_GETTERS: dict[str, Callable[[Settings, str], object]] = {
    DESK_SETTINGS: Settings.map_sections_to_desks,
    TARGET_SETTINGS: Settings.get_targets,
}
INPUT_NAMES, DOMAIN_INPUT_NAMES = tuple(_CONTENT_GETTERS), tuple(_DOMAIN_CONTENT_GETTERS)
