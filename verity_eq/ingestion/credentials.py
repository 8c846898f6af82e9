"""Passwords in site addresses. Run configs and tables hold each address without its password."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from verity_eq.sources import remove_credentials

_provided_addresses: ContextVar[Sequence[str]] = ContextVar("provided_addresses", default=())


@contextmanager
def provide_credentials(addresses: Sequence[str]) -> Iterator[None]:
    """Make the passwords in `addresses` available to a run in this process."""
    token = _provided_addresses.set(addresses)
    try:
        yield
    finally:
        _provided_addresses.reset(token)


def restore_credentials(sources: Iterable[str], configured_addresses: Iterable[str]) -> list[str]:
    """Return `sources` with the passwords from `provide_credentials`, else from `configured_addresses`."""
    addresses = (*configured_addresses, *_provided_addresses.get())
    with_credentials = {public: address for address in addresses if (public := remove_credentials(address)) != address}
    return [with_credentials.get(source, source) for source in sources]
