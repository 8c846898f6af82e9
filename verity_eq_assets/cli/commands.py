"""The handler of each command. Their docstrings are the help text."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

from verity_eq.error_messages import describe_error
from verity_eq.errors import LockedError, VerityError
from verity_eq.executors.fork_server import start_fork_server
from verity_eq.home import Home
from verity_eq.sources.options import get_user_option_fields
from verity_eq.terminal import remove_control_characters


def run_sources(options: Namespace) -> None:
    """Ingest pages and write the reports. With no PAGES, bring the stored pages up to date."""
    home = Home.find(options.home)
    intake = {option.name: getattr(options, option.name) for option in get_user_option_fields()}
    intake["sources"] = options.sources
    if not options.sources:
        if any(intake.values()):
            raise VerityError("Options such as --domain describe PAGES, and none are given. Name a file, or omit them.")
        home.require_pages()
    with _remove_home_on_error(home):
        _run_refresh(home, intake, options.workers, options.scheduler)


def run_demo(options: Namespace) -> None:
    """Run on an invented sample of two publishers, one slanted and one fair."""
    from verity_eq.demo import FAIR_DOMAIN, NOTICE, SLANTED_DOMAIN, write_sample

    home = Home.find(options.home)
    if other_domains := sorted(set(_list_stored_domains(home)) - {FAIR_DOMAIN, SLANTED_DOMAIN}):
        raise VerityError(
            f"{home.directory} holds pages of {other_domains[0]}, and the demo's pages are invented. "
            "Give the demo its own home, such as --home demo-home."
        )
    home.create()
    write_sample(sample := home.work / "demo.jsonl")
    print(NOTICE, flush=True)
    try:
        _run_refresh(home, {"sources": [str(sample)]})
    finally:
        sample.unlink(missing_ok=True)


def write_reports(options: Namespace) -> None:
    """Bring each publisher's report up to date, or write reports on one period."""
    home = Home.find(options.home)
    home.require_pages()
    previous_dates = options.previous_since, options.previous_until
    is_comparison = options.compare_previous or any(previous_dates)
    if not (options.since or options.until or is_comparison or options.remove):
        _run_refresh(home, {})
        return
    from verity_eq.analysis.dataset import Period
    from verity_eq.report.report_period import ReportPeriod
    from verity_eq.runs.period_report import add_period_reports, remove_period_reports
    from verity_eq.warehouse.locks import WAITING_MESSAGE

    period = ReportPeriod(options.since, options.until, Period(*previous_dates) if is_comparison else None)
    announce_wait = partial(print, WAITING_MESSAGE, file=sys.stderr)
    if options.remove:
        print(f"Removed {remove_period_reports(home, period, announce_wait)}")
    else:
        print(f"Report: {add_period_reports(home, period, announce_wait)}")


def show_status(options: Namespace) -> None:
    """Show the home's publishers and pages, its last run, and what is out of date."""
    from verity_eq.runs.status import describe_status
    from verity_eq_assets.assets import ASSET_INFOS

    _print_lines(describe_status(Home.find(options.home), ASSET_INFOS.values()))


def run_sql(options: Namespace) -> None:
    """Run a query on the published tables."""
    from verity_eq.warehouse.query import run_query

    run_query(Home.find(options.home), options.query, sys.stdout, as_csv=options.csv)


def start_ui(options: Namespace) -> None:
    """Serve the Dagster UI for the home, on this machine only."""
    from verity_eq_assets.cli.launch import serve_ui

    serve_ui(Home.find(options.home), options.port)


def start_review(options: Namespace) -> None:
    """Serve the reports, the people to check and a draft check to a browser, on this machine only."""
    from verity_eq.review.server import serve_review
    from verity_eq_assets.cli.background_refresh import RefreshProcess

    home = Home.find(options.home)
    with closing(RefreshProcess(home)) as refresh:
        serve_review(home, options.port, refresh, open_browser=sys.stdout.isatty() and not options.no_browser)


def inspect_draft(options: Namespace) -> None:
    """Show one draft's flags, sources, people and what it says of them. Nothing is stored."""
    from verity_eq.reading.inspection import format_inspection
    from verity_eq.review.draft import check_draft, select_draft_domain
    from verity_eq.sources import load_draft_text
    from verity_eq.user_inputs import UserInputs

    inputs = UserInputs(Home.find(options.home))
    check = check_draft(load_draft_text(options.file), inputs, select_draft_domain(inputs, options.domain))
    if options.format == "json":
        print(check.format_json())
    else:
        use_color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(format_inspection(check.text, check.reading, check.flags, use_color))


def forget_pages(options: Namespace) -> None:
    """Remove pages or domains from every table and report, and keep later runs from bringing them back."""
    home = Home.find(options.home)
    home.require_pages()
    _run_refresh(home, {"allow_again" if options.undo else "forget": options.names})


def train_model(options: Namespace) -> None:
    """Train a sentiment model on your own labelled sentences."""
    from verity_eq.reading.sentiment_training import train_from_file

    home = Home.find(options.home)
    with _remove_home_on_error(home):
        if options.output is None:
            home.create()
        print(train_from_file(options.file, options.output or home.directory / "sentiment.bin"))


@contextmanager
def _remove_home_on_error(home: Home) -> Iterator[None]:
    """Remove a home that this command created, if the command fails before it stores a page."""
    new_paths = home.find_missing_paths()
    try:
        yield
    except Exception as error:
        if new_paths and describe_error(error):
            with suppress(LockedError):  # Another run has started in it.
                if not _list_stored_domains(home):
                    home.remove_paths(new_paths)
        raise


def _list_stored_domains(home: Home) -> list[str]:
    if not home.warehouse.exists() and not home.snapshot.exists():
        return []
    from verity_eq.runs.status import list_stored_domains

    return list_stored_domains(home)


def _run_refresh(
    home: Home, intake: Mapping[str, Any], workers: int | None = None, scheduler: str | None = None
) -> None:
    if not home.warehouse.exists() and workers != 0 and not scheduler:
        start_fork_server()  # Every page will be new, so the models can load while Dagster does.
    from verity_eq_assets.cli.launch import launch_refresh

    _print_lines(launch_refresh(home, intake, {"workers": workers, "scheduler": scheduler}))


def _print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(remove_control_characters(line))
