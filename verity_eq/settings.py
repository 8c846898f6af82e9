"""A home's `settings.toml`."""

import tomllib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
    ValidationInfo,
)

from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.presence_tables import DEFAULT_MIN_AUTHOR_PAGES, PresenceOptions
from verity_eq.errors import VerityError
from verity_eq.home import Home
from verity_eq.reading.api import ReadingSettings, load_sentiment_model
from verity_eq.sources.normalize.urls import normalise_domain
from verity_eq.verticals.taxonomy import resolve_vertical


def _validate_vertical(name: str) -> str:
    if resolve_vertical(name) is None:
        raise ValueError(f"{name!r} is not an IAB name or id, such as 'Sports' or 'IAB17'")
    return name


def _resolve_against_home(path: Path, info: ValidationInfo) -> Path:
    return Path(info.context or "") / path.expanduser()


def _validate_target(value: object) -> object:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 100:
        raise ValueError(f"{value!r} is not a share; write a number above 0 and at most 1, such as 0.5 for 50%")
    if value > 1:
        raise ValueError(f"a target is a share from 0 to 1; write {value / 100:g} for {value:g}%")
    return value


def _validate_desks(desks: dict[str, list[str]]) -> dict[str, list[str]]:
    desk_by_section: dict[str, str] = {}
    for desk, sections in desks.items():
        if not desk.strip():
            raise ValueError("a desk has an empty name")
        for section in sections:
            if (other_desk := desk_by_section.setdefault(normalize_section(section), desk)) != desk:
                raise ValueError(f"the section {section!r} is in both {other_desk!r} and {desk!r}")
    return desks


def _validate_sections(value: object) -> object:
    if not isinstance(value, list):
        raise ValueError('a desk is a list of sections, such as "Sport" = ["Football", "Cricket"]')
    return value


def normalize_section(name: str) -> str:
    return " ".join(name.casefold().split())


Target = Annotated[float, BeforeValidator(_validate_target)]
Desks = Annotated[dict[str, Annotated[list[str], BeforeValidator(_validate_sections)]], AfterValidator(_validate_desks)]
VerticalName = Annotated[str, AfterValidator(_validate_vertical)]
HomePath = Annotated[Path, AfterValidator(_resolve_against_home)]


class VerticalMaps(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    sections: dict[str, VerticalName] = {}
    url_paths: dict[str, VerticalName] = {}


class TargetSettings(BaseModel):
    """The publisher's own targets for the women's share."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    sources: Target | None = None
    people: Target | None = None
    headline_names: Target | None = None


class PublisherSettings(VerticalMaps):
    """The settings that can differ by domain."""

    desks: Desks = {}
    targets: TargetSettings = TargetSettings()


class Settings(PublisherSettings):
    method: Literal["default", "post"] = "default"
    count_quoted: StrictBool = False
    sentiment_model: HomePath | None = None
    models_dir: HomePath | None = None
    bert_device: Annotated[str, Field(pattern=r"^(auto|cpu(-float32)?|(cuda|mps|xpu)(:\d+)?)$")] = "auto"
    seed: Annotated[int, Field(ge=0, strict=True)] = VerdictOptions.seed
    permutations: Annotated[int, Field(ge=100, strict=True)] = VerdictOptions.permutations
    false_discovery_rate: Annotated[float, Field(gt=0, lt=1)] = VerdictOptions.false_discovery_rate
    workers: Annotated[int, Field(ge=0, strict=True)] | None = None
    scheduler: str | None = None
    sites: list[str] = []
    min_author_pages: Annotated[int, Field(ge=1, strict=True)] = DEFAULT_MIN_AUTHOR_PAGES
    publishers: dict[str, PublisherSettings] = {}

    def load_reading_settings(self) -> ReadingSettings:
        model = load_sentiment_model(self.sentiment_model) if self.sentiment_model else None
        return ReadingSettings(self.method, model, self.models_dir)

    def get_verdict_options(self) -> VerdictOptions:
        return VerdictOptions(self.seed, self.permutations, self.false_discovery_rate)

    def get_presence_options(self, domains: Sequence[str]) -> PresenceOptions:
        return PresenceOptions(self.min_author_pages, {domain: self.get_targets(domain) for domain in domains})

    def get_targets(self, domain: str) -> dict[str, float]:
        """Return the targets by the name of their measure in `scorecard`."""
        return {
            name.replace("_", " "): target
            for scope in self._list_scopes(domain)
            for name, target in scope.targets
            if target is not None
        }

    def map_sections_to_desks(self, domain: str) -> dict[str, str]:
        """Return `{normalized_section: desk}`. A section with a desk's name is in that desk unless one lists it."""
        desks = [item for scope in self._list_scopes(domain) for item in scope.desks.items()]
        names = {normalize_section(desk): desk.strip() for desk, _ in desks}
        return names | {
            normalize_section(section): names[normalize_section(desk)]
            for desk, sections in desks
            for section in sections
        }

    def _list_scopes(self, domain: str) -> list[PublisherSettings]:
        """The publisher's own settings come last, so they take precedence."""
        return [self, *filter(None, [self._settings_by_domain.get(domain)])]

    @cached_property
    def _settings_by_domain(self) -> dict[str, PublisherSettings]:
        return {normalise_domain(domain): settings for domain, settings in self.publishers.items()}


def load_settings(home: Home) -> Settings:
    if not home.settings.exists():
        return Settings()
    try:
        return Settings.model_validate(tomllib.loads(home.settings.read_text("utf-8-sig")), context=home.directory)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise VerityError(f"{home.settings} is not valid TOML in UTF-8 ({error}). Correct it and run again.") from error
    except ValidationError as error:
        raise VerityError(f"{home.settings}: {_describe_first_error(error)}") from error


def _describe_first_error(error: ValidationError) -> str:
    first_error = error.errors()[0]
    key = ".".join(map(str, first_error["loc"]))
    if first_error["type"] == "extra_forbidden":
        models: dict[int, type[BaseModel]] = {1: Settings, 3: PublisherSettings}  # By the depth of the key.
        valid_names = models.get(len(first_error["loc"]), TargetSettings).model_fields
        return f"unknown setting `{key}`. Valid settings: {', '.join(sorted(valid_names))}."
    return f"invalid value for `{key}` ({first_error['msg'].removeprefix('Value error, ')}). Correct it and run again."
