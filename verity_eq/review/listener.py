"""The listening socket of a local server."""

import socket

from verity_eq.errors import VerityError

LOOPBACK = "127.0.0.1"


def open_listener(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise VerityError(f"Cannot serve on port {port} ({error}). Choose another with --port.") from error
