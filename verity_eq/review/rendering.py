"""The app's templates, and the filters that put results into an editor's words."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from verity_eq.identity.overrides import OverrideRule
from verity_eq.terminal import format_count

GENDER_PHRASES = {"female": "a woman", "male": "a man", "nonbinary": "nonbinary", "unknown": "of unknown gender"}


def render_template(template_name: str, /, status_code: int = 200, **values: object) -> HTMLResponse:
    return HTMLResponse(_create_environment().get_template(template_name).render(values), status_code)


def split_spans(text: str, spans: Iterable[Sequence[int]]) -> list[tuple[str, bool]]:
    """Split `text` into `(part, is_in_span)`. `spans` may overlap."""
    indexes = {index for start, end in spans for index in range(start, end)}
    groups = groupby(range(len(text)), indexes.__contains__)
    return [("".join(text[index] for index in group), is_in_span) for is_in_span, group in groups]


def describe_evidence(gender_evidence: str) -> str:
    """Return the clause that follows a person's gender, with its leading comma."""
    kind, _, words = gender_evidence.partition(": ")
    if words:
        return f", because of {'the first name ' if kind == 'first name' else ''}“{words}”"
    return ", because of a correction" if kind == "override" else ""


def describe_rule(rule: OverrideRule) -> str:
    if rule.not_a_person:
        return f"{rule.name} is not a person."
    phrases = (rule.same_as and f"the same person as {rule.same_as}", rule.gender and GENDER_PHRASES[rule.gender])
    return f"{rule.name} is {', and is '.join(filter(None, phrases))}."


@cache
def _create_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verity_eq.review"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        function.__name__: function for function in (format_count, split_spans, describe_evidence, describe_rule)
    }
    environment.globals["GENDER_PHRASES"] = GENDER_PHRASES
    return environment
