"""The commands and their arguments."""

import argparse
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, NoReturn

from verity_eq.sources.options import get_user_option_fields
from verity_eq_assets.cli import commands


class OneLineErrorParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"verity-eq: {message}. See `{self.prog} --help`.\n")


def build_parser() -> OneLineErrorParser:
    parser = OneLineErrorParser(prog="verity-eq", description="Shows how a publisher's pages describe women and men.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add_command(name: str, handler: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        command = subparsers.add_parser(name, help=handler.__doc__, description=handler.__doc__)
        command.add_argument("--home", metavar="DIR", help="the home (default: $VERITY_EQ_HOME, else ./verity-home)")
        command.set_defaults(handler=handler)
        return command

    _add_run_options(add_command("run", commands.run_sources))
    add_command("demo", commands.run_demo)
    _add_period_options(add_command("report", commands.write_reports))
    add_command("status", commands.show_status)
    sql = add_command("sql", commands.run_sql)
    sql.add_argument("query", metavar="QUERY")
    sql.add_argument("--csv", action="store_true", help="write CSV, with every row and whole values")
    add_command("ui", commands.start_ui).add_argument("--port", type=int, default=3000, help="default: 3000")
    review = add_command("review", commands.start_review)
    review.add_argument("--port", type=int, default=8400, help="default: 8400; 0 takes any free port")
    review.add_argument("--no-browser", action="store_true", help="do not open the app in a browser")
    inspect = add_command("inspect", commands.inspect_draft)
    inspect.add_argument("file", metavar="FILE", type=Path, help="a text, Markdown, HTML or Word file")
    inspect.add_argument("--format", choices=["text", "json"], default="text", help="default: text")
    inspect.add_argument("--domain", help="the publisher whose overrides apply (default: the home's only one)")
    forget = add_command("forget", commands.forget_pages)
    forget.add_argument("names", nargs="+", metavar="PAGE_OR_DOMAIN", help="a URL, a page id or a domain")
    forget.add_argument("--undo", action="store_true", help="let later runs ingest these again")
    train = add_command("train", commands.train_model)
    train.add_argument("model", choices=["sentiment"])
    train.add_argument("file", metavar="FILE", type=Path, help="a table of sentences and their labels")
    train.add_argument("--output", type=Path, metavar="PATH", help="default: sentiment.bin in the home")
    return parser


def _add_period_options(report: argparse.ArgumentParser) -> None:
    report.add_argument("--since", type=_parse_date, metavar="DATE", help="the period's first day, such as 2024-01-01")
    report.add_argument("--until", type=_parse_date, metavar="DATE", help="the period's last day")
    report.add_argument("--compare-previous", action="store_true", help="compare with the period before")
    for name, day in (("since", "first"), ("until", "last")):
        description = f"compare with another earlier period, whose {day} day this is"
        report.add_argument(f"--previous-{name}", type=_parse_date, metavar="DATE", help=description)
    report.add_argument("--remove", action="store_true", help="delete this period's reports, and stop refreshing them")


def _add_run_options(run: argparse.ArgumentParser) -> None:
    run.add_argument("sources", nargs="*", metavar="PAGES", help="files, directories or sites")
    for option in get_user_option_fields():
        settings: dict[str, Any] = dict(option.metadata)
        flag = settings.pop("flag", f"--{option.name.replace('_', '-')}")
        if option.default_factory is dict:
            settings |= {"type": _parse_pair, "action": _UpdateMapping, "help": f"{settings['help']}; may be repeated"}
        elif option.type == int | None:
            settings["type"] = _parse_count
        run.add_argument(flag, dest=option.name, **settings)
    run.add_argument(
        "--workers", type=_parse_count, metavar="N", help="processes that read pages (default: one per core)"
    )
    run.add_argument("--scheduler", metavar="tcp://HOST:PORT", help="read pages on this Dask cluster")


class _UpdateMapping(argparse.Action):
    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, (getattr(namespace, self.dest) or {}) | dict([values]))


def _parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date; write it as 2024-01-31") from None


def _parse_pair(text: str) -> tuple[str, str]:
    field, _, name = text.partition("=")
    if not (field and name):
        raise argparse.ArgumentTypeError(f"{text!r} is not FIELD=NAME, such as text=story")
    return field.strip().lower(), name


def _parse_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a non-negative integer")
    return int(text)
