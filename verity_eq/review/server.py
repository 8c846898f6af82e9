"""Serves the review app on the loopback interface."""

import signal
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from verity_eq.home import Home
from verity_eq.review.app import ReviewApp
from verity_eq.review.listener import LOOPBACK, open_listener
from verity_eq.review.refresh import RefreshFunction, RefreshScheduler

SHUTDOWN_TIMEOUT_SECONDS = 5


def serve_review(home: Home, port: int, refresh: RefreshFunction, *, open_browser: bool) -> None:
    """Serve until the process is interrupted or terminated."""
    scheduler = RefreshScheduler(home, refresh)
    app = ReviewApp(home, scheduler)
    listener = open_listener(port)
    config = uvicorn.Config(
        app.build_application(),
        log_level="warning",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
    )
    scheduler.resume_pending_refresh()
    threading.Thread(target=app.load_models).start()
    url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
    print(f"The review app for {home.directory} is at {url}. Ctrl-C stops it.", flush=True)
    if open_browser:  # A text-mode browser would block.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    # Uvicorn raises the signal again after its shutdown. The default action would skip the caller's cleanup.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
