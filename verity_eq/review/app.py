"""The routes of the review app."""

import io
import mimetypes
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from verity_eq.error_messages import describe_error
from verity_eq.errors import LockedError, VerityError
from verity_eq.home import Home
from verity_eq.identity.overrides import OverrideRule, load_override_rules
from verity_eq.report.period_store import get_period_directory, list_periods
from verity_eq.report.publish import INDEX_FILE_NAME, get_report_path
from verity_eq.review.corrections import Decision, save_decision
from verity_eq.review.draft import DraftCheck, check_draft
from verity_eq.review.overrides_file import remove_rule
from verity_eq.review.people import PAGE_SIZE, PeopleDirectory
from verity_eq.review.refresh import RefreshScheduler
from verity_eq.review.rendering import render_template
from verity_eq.review.security import ALLOWED_HOSTS, REPORTS_PATH, SameOriginMiddleware
from verity_eq.review.snapshot import count_pages_by_domain, open_snapshot
from verity_eq.sources.formats.documents import DOCUMENT_PARSERS
from verity_eq.sources.io.files import SourceFile
from verity_eq.sources.limits import MAX_RECORD_BYTES, MB
from verity_eq.sources.loader import parse_draft_text
from verity_eq.user_inputs import UserInputs

MAX_UPLOAD_BYTES, MAX_JSON_BYTES = MAX_RECORD_BYTES, 100_000
MAX_ALIAS_MATCHES = 6
WARM_UP_DRAFT = 'Alice Moreno, a mother of two, is the mayor. "It is done," she said.'

type Handler = Callable[[Request, bytes], Response]


class ReviewApp:
    """Each handler takes the request and its body, and runs in a worker thread."""

    def __init__(self, home: Home, scheduler: RefreshScheduler) -> None:
        self._home, self._scheduler = home, scheduler
        self._draft_lock = threading.Lock()  # The annotator is not thread-safe.
        with open_snapshot(home) as connection:
            self._page_counts = count_pages_by_domain(connection)

    def build_application(self) -> Starlette:
        mimetypes.add_type("text/javascript", ".js")  # The Windows registry may give other types.
        mimetypes.add_type("text/css", ".css")
        routes = [
            _build_route("GET", "/", self.show_reports),
            _build_route("GET", "/people", self.show_people),
            _build_route("GET", "/corrections", self.show_corrections),
            _build_route("GET", "/draft", self.show_draft_form),
            _build_route("GET", "/api/aliases", self.search_aliases),
            _build_route("GET", "/api/status", self.get_status),
            _build_route("POST", "/api/corrections", self.add_correction),
            _build_route("POST", "/api/undo", self.undo_correction),
            _build_route("POST", "/api/refresh", self.start_refresh),
            _build_route("POST", "/api/draft", self.check_upload, MAX_UPLOAD_BYTES),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
            Mount(REPORTS_PATH, StaticFiles(directory=self._home.reports, html=True, check_dir=False)),
        ]
        middleware = [
            Middleware(TrustedHostMiddleware, allowed_hosts=ALLOWED_HOSTS, www_redirect=False),
            Middleware(SameOriginMiddleware),
        ]
        return Starlette(routes=routes, middleware=middleware, exception_handlers={404: _show_not_found})

    def load_models(self) -> None:
        with suppress(VerityError):  # The first draft raises the same error, and shows it.
            self._check_text(WARM_UP_DRAFT, "")
            _parse_upload(f"<article><p>{WARM_UP_DRAFT}</p></article>".encode(), ".html")  # Its imports are slow.

    def show_reports(self, request: Request, body: bytes) -> Response:
        publishers = [(domain, count, self._get_report_url(domain)) for domain, count in self._count_pages().items()]
        periods = self._list_period_reports()
        domain = request.query_params.get("domain", "")
        return render_template("reports.html", domain=domain, publishers=publishers, periods=periods)

    def show_people(self, request: Request, body: bytes) -> Response:
        search, offset_text = request.query_params.get("search", "").strip(), request.query_params.get("offset", "")
        offset = int(offset_text[:9]) if offset_text.isdecimal() else 0
        rules = load_override_rules(self._home.overrides)
        with open_snapshot(self._home) as connection:
            page_counts = count_pages_by_domain(connection)
            directory = PeopleDirectory(connection, _select_domain(request, page_counts))
            directory.add_evidence(people := directory.list_people(search, rules, offset))
        return render_template(
            "people.html",
            domain=directory.domain,
            domains=list(page_counts),
            report_url=self._get_report_url(directory.domain),
            people=people,
            search=search,
            offset=offset,
            page_size=PAGE_SIZE,
        )

    def show_corrections(self, request: Request, body: bytes) -> Response:
        rules = load_override_rules(self._home.overrides)[::-1]
        domain = request.query_params.get("domain", "")
        return render_template("corrections.html", domain=domain, rules=rules, path=self._home.overrides)

    def show_draft_form(self, request: Request, body: bytes) -> Response:
        page_counts = self._count_pages()
        return render_template(
            "draft.html",
            domain=_select_domain(request, page_counts),
            domains=list(page_counts),
            suffixes=list(DOCUMENT_PARSERS),
            max_bytes=MAX_UPLOAD_BYTES,
            max_megabytes=MAX_UPLOAD_BYTES // MB,
        )

    def search_aliases(self, request: Request, body: bytes) -> Response:
        search, domain = request.query_params.get("search", "").strip(), request.query_params.get("domain", "")
        with open_snapshot(self._home) as connection:
            people = PeopleDirectory(connection, domain).list_people(search, limit=MAX_ALIAS_MATCHES) if search else []
        own_anchor = (request.query_params.get("page_id"), request.query_params.get("name"))
        return render_template("aliases.html", people=[each for each in people if each["anchor"] != own_anchor])

    def get_status(self, request: Request, body: bytes) -> Response:
        return JSONResponse(self._scheduler.get_status()._asdict())

    def add_correction(self, request: Request, body: bytes) -> Response:
        rule = save_decision(self._home, Decision.model_validate_json(body))
        self._scheduler.request_refresh()
        return render_template("saved.html", rule=rule)

    def undo_correction(self, request: Request, body: bytes) -> Response:
        remove_rule(self._home, TypeAdapter(OverrideRule).validate_json(body))
        return self.start_refresh(request, body)

    def start_refresh(self, request: Request, body: bytes) -> Response:
        self._scheduler.request_refresh()
        return Response(status_code=204)

    def check_upload(self, request: Request, body: bytes) -> Response:
        """`body` is pasted text in UTF-8, or a file if the parameter `suffix` is given. It stays in memory."""
        text = _parse_upload(body, request.query_params.get("suffix", "").lower())
        check = self._check_text(text, request.query_params.get("domain", ""))
        return render_template("draft_result.html", check=check)

    def _check_text(self, text: str, domain: str) -> DraftCheck:
        with self._draft_lock:
            return check_draft(text, UserInputs(self._home), domain)

    def _count_pages(self) -> dict[str, int]:
        """While an analyst has the snapshot open for writing, the last counts keep the reports and drafts usable."""
        with suppress(LockedError), open_snapshot(self._home) as connection:
            self._page_counts = count_pages_by_domain(connection)
        return self._page_counts

    def _list_period_reports(self) -> list[tuple[str, str]]:
        """Return the label and the URL of each period's index."""
        reports = self._home.reports
        paths = {period: get_period_directory(reports, period) / INDEX_FILE_NAME for period in list_periods(reports)}
        return [(period.label, self._get_url(path)) for period, path in paths.items() if path.exists()]

    def _get_report_url(self, domain: str) -> str:
        return self._get_url(get_report_path(self._home.reports, domain))

    def _get_url(self, report_path: Path) -> str:
        return f"{REPORTS_PATH}/{report_path.relative_to(self._home.reports).as_posix()}"


def _parse_upload(body: bytes, suffix: str) -> str:
    if suffix and suffix not in DOCUMENT_PARSERS:
        raise VerityError("This kind of file cannot be checked. Save it as Word (.docx), Markdown, HTML or text.")
    encoding = None if suffix else "utf-8"
    return parse_draft_text(SourceFile(f"The draft{suffix}", len(body), lambda: io.BytesIO(body), encoding))


def _build_route(method: str, path: str, handler: Handler, max_body_size: int = MAX_JSON_BYTES) -> Route:
    async def respond(request: Request) -> Response:
        body = await request.body()
        try:
            return await run_in_threadpool(handler, request, body)
        except ValidationError as error:
            return _build_error_response(request, f"Invalid request: {error.errors()[0]['msg']}.", 400)
        except Exception as error:
            if message := describe_error(error):
                return _build_error_response(request, message.text, 422)
            if path != "/api/draft":
                raise
            # The server would log the exception, whose message may quote the draft.
            return _build_error_response(request, f"The draft could not be checked ({type(error).__name__}).", 500)

    return Route(path, respond, methods=[method], max_body_size=max_body_size)


def _build_error_response(request: Request, message: str, status_code: int) -> Response:
    if request.url.path.startswith("/api/"):
        return PlainTextResponse(message, status_code)
    return render_template("error.html", status_code, domain="", message=message)


def _show_not_found(request: Request, error: Exception) -> Response:
    return _build_error_response(request, "There is no page or report at this address.", 404)


def _select_domain(request: Request, page_counts: dict[str, int]) -> str:
    """Return the requested publisher, or else the one with the most pages."""
    if domain := request.query_params.get("domain"):
        if domain not in page_counts:
            raise VerityError(f"This home has no pages of {domain}. Choose a publisher under Reports.")
        return domain
    return max(page_counts, key=page_counts.__getitem__, default="")
