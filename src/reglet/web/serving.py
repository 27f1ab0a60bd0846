"""`reglet.serve`."""

import errno
import gc
import socket
import ssl
import threading
import webbrowser
import zlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from reglet.errors import RegletError, UsageError
from reglet.files import Inputs, as_paths
from reglet.project.uploads import MOST_BYTES
from reglet.web.accounts import Accounts
from reglet.web.app import create_app
from reglet.web.guard import is_loopback
from reglet.web.workbench import Workbench

_USUAL_PORTS = range(20_000, 30_000)
# In seconds. A browser's open connections must not keep the server from stopping.
_GRACE = 3


@dataclass(frozen=True)
class Network:
    """Where a server can be reached, and by whom. The defaults are for one person on one machine."""

    host: str = "127.0.0.1"
    #: None picks a free one: for the same project the same, if that is free, so that open tabs go on.
    port: int | None = None
    #: Host names by which it is reached, as through a proxy.
    names: Sequence[str] = ()
    accounts: Path | None = None
    #: For HTTPS, as PEM files.
    certificate: Path | None = None
    key: Path | None = None
    #: Let passwords and pages cross the network unencrypted.
    plain_http: bool = False
    max_upload_megabytes: float = MOST_BYTES / 1e6

    def check(self) -> None:
        is_shared = not is_loopback(self.host)
        if (is_shared or not all(map(is_loopback, self.names))) and not self.accounts:
            advice = "Make some with `reglet accounts add`, and give their file with --accounts."
            raise UsageError("a server that others can reach needs accounts", advice=advice)
        if is_shared and not (self.certificate or self.plain_http):
            advice = "Give --certificate and --key, or use a proxy with HTTPS, or allow it with --plain-http."
            raise UsageError("passwords would cross the network unencrypted", advice=advice)
        if self.key and not self.certificate:
            raise UsageError("a key needs its certificate", advice="Give it with --certificate.")
        try:
            if self.certificate:
                ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(
                    self.certificate, self.key
                )
        except OSError as error:
            raise UsageError(
                f"cannot be used with its key ({error.strerror})", self.certificate, "Give PEM files."
            ) from error


def serve(
    projects: Inputs,
    network: Network | None = None,
    *,
    browser: bool = True,
    on_ready: Callable[[str], None] = lambda address: None,
) -> None:
    """Serve the workbench until it is interrupted. A folder that is no project yet becomes one."""
    network, folders = network or Network(), as_paths(projects)
    network.check()
    with ExitStack() as stack:
        accounts = stack.enter_context(Accounts(network.accounts)) if network.accounts else None
        if accounts and not accounts.listing():
            raise UsageError("holds no accounts", network.accounts, "Add one with `reglet accounts add`.")
        listener = stack.enter_context(_listen(network, folders))
        workbench = stack.enter_context(
            Workbench(folders, accounts, round(network.max_upload_megabytes * 1e6))
        )
        names = [] if is_loopback(network.host) else [network.host, socket.gethostname(), socket.getfqdn()]
        config = uvicorn.Config(
            create_app(workbench, [*network.names, *names]),
            log_level="warning",
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=_GRACE,
            ssl_certfile=network.certificate,
            ssl_keyfile=network.key,
        )
        address = _address(network, listener.getsockname()[1])
        on_ready(address)
        if browser and not accounts:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        # Modules live to the end, and searching them for garbage would stall a request now and then.
        gc.freeze()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(network: Network, folders: list[Path]) -> socket.socket:
    usual = _USUAL_PORTS[
        zlib.crc32(b"".join(bytes(folder.resolve()) for folder in folders)) % len(_USUAL_PORTS)
    ]
    family = socket.AF_INET6 if ":" in network.host else socket.AF_INET
    try:
        with suppress(OSError):
            if network.port is None:
                return _without_delay(socket.create_server((network.host, usual), family=family))
        return _without_delay(socket.create_server((network.host, network.port or 0), family=family))
    except OSError as error:
        advice = "Choose another --port." if error.errno == errno.EADDRINUSE else "Check --host and --port."
        raise RegletError(f"cannot listen on {network.host} ({error.strerror})", advice=advice) from error


def _without_delay(listener: socket.socket) -> socket.socket:
    # Connections inherit it. Otherwise an answer's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(network: Network, port: int) -> str:
    host = socket.getfqdn() if network.host in ("0.0.0.0", "::", "") else network.host
    return f"{'https' if network.certificate else 'http'}://{f'[{host}]' if ':' in host else host}:{port}/"
