"""Keeps other web sites from reading or changing the home through the editor's browser."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from verity_eq.review.listener import LOOPBACK

ALLOWED_HOSTS = (LOOPBACK, "localhost")
REPORTS_PATH = "/reports"
_APP_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# A report's own policy names its script. This one keeps any file in that directory from calling the app.
_REPORT_POLICY = "connect-src 'none'; form-action 'none'; frame-src 'none'; base-uri 'none'; frame-ancestors 'none'"
_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",  # A draft must not reach the disk, and a report must not be stale.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class SameOriginMiddleware:
    """Rejects a foreign or `null` Origin, and a missing one unless the method is GET or HEAD. Adds security headers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _REPORT_POLICY if scope["path"].startswith(f"{REPORTS_PATH}/") else _APP_POLICY
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS | {"Content-Security-Policy": policy})
            await send(message)

        app = self._app
        if scope["type"] == "http" and not _has_allowed_origin(scope):
            app = PlainTextResponse("The Origin header must be this app's own address.", status_code=403)
        await app(scope, receive, send_with_headers)


def _has_allowed_origin(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    if "origin" not in headers:
        return scope["method"] in ("GET", "HEAD")
    return headers["origin"] == f"http://{headers.get('host')}"
