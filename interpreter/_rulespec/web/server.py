"""Finds a port and an address, and runs the server until it is interrupted."""

import asyncio
import ipaddress
import socket
from collections.abc import Callable
from contextlib import suppress

import ifaddr
import uvicorn

from _rulespec.web import limits
from _rulespec.web.app import application
from _rulespec.web.guard import Guard
from _rulespec.web.hall import Hall
from rulespec.errors import RulespecError

USUAL_PORT = 8765
SECONDS_TO_SHUT_DOWN = 1


def listen(port: int | None, last_port: int, shares: bool) -> socket.socket:
    """Listens on that port. Given none or 0 it prefers the last one, which the links that were sent out name."""
    interface = "0.0.0.0" if shares else "127.0.0.1"
    for preferred in filter(None, () if port else (last_port, USUAL_PORT if port is None else 0)):
        with suppress(OSError):
            return socket.create_server((interface, preferred), backlog=limits.PAGES)
    try:
        return socket.create_server((interface, port or 0), backlog=limits.PAGES)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise RulespecError(f"cannot listen on port {port}: {reason}; choose another with --port") from None


def network_addresses() -> list[str]:
    """Lists this machine's IPv4 addresses on its networks, the likeliest to be a home's or an office's first."""
    found = (ipaddress.IPv4Address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if ip.is_IPv4)
    useful = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    # Containers and virtual machines mostly take theirs from 172.16.0.0/12.
    return sorted(useful, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))


def serve(hall: Hall, listener: socket.socket, shares: bool, public_url: str | None, ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        Guard(application(hall), shares, public_url),
        lifespan="off",
        log_level="error",
        proxy_headers=False,
        server_header=False,
        ws="websockets-sansio",
        ws_max_size=limits.MESSAGE_BYTES,
        timeout_graceful_shutdown=SECONDS_TO_SHUT_DOWN,
    )
    config.load()

    async def run() -> None:
        hall.spawn(hall.follow_edits())
        try:
            ready()
            await uvicorn.Server(config).serve([listener])
        finally:
            hall.close()

    asyncio.run(run())
