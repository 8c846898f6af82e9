"""Template rendering. Each page is self-contained, and its content security policy forbids network requests."""

import base64
import hashlib
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verity_eq.analysis.dataset import Period
from verity_eq.analysis.descriptor_tables import MIN_SCORED_PEOPLE, MIN_SCORED_USES
from verity_eq.analysis.findings import MIN_PEOPLE, MIN_USES, Row
from verity_eq.analysis.measure_samples import MIN_MATCHING_PEOPLE
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.periods import format_period
from verity_eq.flags.rules import RULES
from verity_eq.report import clouds, formatting
from verity_eq.report.content import ReportContent
from verity_eq.report.embedded_tables import serialize_data
from verity_eq.report.report_period import ReportPeriod
from verity_eq.report.sections import SECTIONS
from verity_eq.report.wording import MEASURE_WORDINGS, format_gap, format_value, get_measure_label
from verity_eq.schema.presence_tables import NO_DESK

if TYPE_CHECKING:
    from jinja2 import Environment

STATIC_DIRECTORY = Path(__file__).with_name("static")
SCRIPT_NAMES = (
    *("core.js", "history.js", "commands.js", "tables.js", "results.js", "group_shares.js", "sentences.js"),
    "descriptor_comparisons.js",
    *(f"sections/{section.id}.js" for section in SECTIONS),
    "main.js",
)


def render_report(content: ReportContent, period: ReportPeriod, options: VerdictOptions) -> str:
    overview = content.overview
    min_sample = {"people": MIN_PEOPLE, "uses": MIN_USES, "matchingPeople": MIN_MATCHING_PEOPLE}
    min_sample |= {"scoredPeople": MIN_SCORED_PEOPLE, "scoredUses": MIN_SCORED_USES}
    period_labels = _format_compared_periods(content.scorecard["people"])
    data = {
        "domain": content.domain,
        "period": period.name if period.created_at else None,
        "periodLabels": period_labels,
        "wordings": {measure: (wording.label, wording.definition) for measure, wording in MEASURE_WORDINGS.items()},
        "rules": {name: rule._asdict() for name, rule in RULES.items()},
        "noDesk": NO_DESK,
        "stepMonths": overview["step_months"],
        "genderNouns": formatting.GENDER_NOUNS,
        "themeLabels": formatting.THEME_LABELS,
        "minSample": min_sample,
        "cloud": {
            "width": clouds.CANVAS_WIDTH,
            "height": clouds.CANVAS_HEIGHT,
            "colors": clouds.COLORS,
            "thresholds": clouds.SHARE_THRESHOLDS,
        },
        "tables": content.tables,
    }
    first, last = overview["first_published"], overview["last_published"]
    has_trend = first is not None and (first.year, first.month) != (last.year, last.month)
    script, script_hash = _bundle_scripts(has_trend)
    return render_template(
        "report.html",
        overview=overview,
        scorecard=content.scorecard,
        period_labels=period_labels,
        claims=content.claims,
        inconclusive_tests=content.inconclusive_tests,
        sections=SECTIONS,
        today=date.today(),
        period=period,
        options=options,
        min_sample=min_sample,
        script=script,
        script_hash=script_hash,
        chart_style=read_static_file("uplot/uPlot.min.css") if has_trend else "",
        data=serialize_data(data),
    )


def _format_compared_periods(scorecard_row: Row) -> dict[str, str] | None:
    if scorecard_row["current_since"] is None:
        return None
    return {
        name: format_period(Period(scorecard_row[f"{name}_since"], scorecard_row[f"{name}_until"]))
        for name in ("previous", "current")
    }


def render_template(name: str, **context: Any) -> str:
    return _get_environment().get_template(name).render(style=read_static_file("style.css"), **context)


@cache
def _get_environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (
        *(formatting.format_percent, formatting.format_points, formatting.format_count, formatting.format_date),
        *(formatting.format_interval, formatting.format_change, format_gap, format_value, get_measure_label),
    )
    environment.filters |= {function.__name__: function for function in filters}
    environment.globals["GENDER_NOUNS"] = formatting.GENDER_NOUNS
    return environment


@cache
def _bundle_scripts(include_chart_library: bool) -> tuple[str, str]:
    """Return the report's script and its SHA-256 hash in Base64, for the content security policy."""
    script = '(() => {\n"use strict";\n' + "\n".join(map(read_static_file, SCRIPT_NAMES)) + "})();\n"
    if include_chart_library:
        license_text, library = map(read_static_file, ("uplot/LICENSE.txt", "uplot/uPlot.iife.min.js"))
        script = f"/*\n{license_text}\n*/\n{library}\n{script}"
    return script, compute_script_hash(script)


def compute_script_hash(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@cache
def read_static_file(name: str) -> str:
    return (STATIC_DIRECTORY / name).read_text(encoding="utf-8")
