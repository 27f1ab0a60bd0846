"""Polite downloads: one at a time, spaced out, bounded, and retried when the server says so."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException, HTTPResponse, IncompleteRead
from ssl import SSLCertVerificationError
from urllib import request
from urllib.error import HTTPError
from urllib.parse import quote, urljoin, urlsplit, urlunsplit

from reglet.errors import InputError
from reglet.intake import REQUEST_INTERVAL
from reglet.intake.public import PublicHandler
from reglet.version import __version__

_ATTEMPTS, _MOST_REDIRECTS = 5, 8
#: Seconds of silence, for a whole download, and of waiting that a server may ask for.
_SILENCE, _LONGEST_DOWNLOAD, _LONGEST_WAIT = 60, 900, 900
#: After so many addresses in a row have failed all attempts, a host is left in peace.
_HOST_PATIENCE = 3
_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING_TROUBLE = (408, 425, 429, 500, 502, 503, 504)
_LATER = "Run the command again later."
_KEPT = "%/:?#[]@!$&'()*+,;="


class NotServedError(InputError):
    """The server answered, but will not give this address."""


class Fetcher:
    """For one thread. `check` sees every address before it is requested, and raises to refuse it.

    With `public_only`, no connection is made to this machine or a private network, and so none to a proxy.
    """

    def __init__(
        self,
        interval: float = REQUEST_INTERVAL,
        check: Callable[[str], None] = lambda address: None,
        *,
        public_only: bool = False,
    ) -> None:
        self._interval, self._check = interval, check
        self._not_before: dict[str, float] = {}
        self._failures = Counter[str]()
        # Without handlers for redirects, files and FTP, nothing is opened that was not checked.
        self._opener = request.OpenerDirector()
        usual = request.ProxyHandler, request.HTTPHandler, request.HTTPSHandler
        for handler in (*((PublicHandler,) if public_only else usual), request.UnknownHandler):
            self._opener.add_handler(handler())
        self._opener.addheaders = [("User-Agent", f"Reglet/{__version__}")]

    def fetch(self, address: str, most_bytes: int) -> bytes:
        target = address
        for _ in range(_MOST_REDIRECTS + 1):
            answer = self._persist(_as_sent(target), most_bytes)
            if isinstance(answer, bytes):
                return answer
            target = answer
        raise NotServedError("is redirected without end", address, "It may need a login.")

    def _persist(self, address: str, most_bytes: int) -> bytes | str:
        """The content, or the address to which the server redirects."""
        self._check(address)
        host = urlsplit(address).netloc
        if self._failures[host] >= _HOST_PATIENCE:
            raise InputError(f"was not requested, as {host} keeps failing or refusing", address, _LATER)
        for attempt in range(_ATTEMPTS):
            time.sleep(max(0, self._not_before.get(host, 0) - time.monotonic()))
            pause = self._interval
            try:
                answer = self._request(address, most_bytes)
            except (OSError, HTTPException) as error:
                if isinstance(cause := getattr(error, "reason", error), SSLCertVerificationError):
                    raise InputError(f"has no trusted certificate ({cause})", address) from error
                trouble = f"HTTP {error.code}" if isinstance(error, HTTPError) else str(cause)
                asked = _retry_after(error) if isinstance(error, HTTPError) else 0
                if asked > _LONGEST_WAIT:
                    self._failures[host] = _HOST_PATIENCE
                    cause = f"is refused for {asked / 60:.0f} minutes ({trouble})"
                    raise InputError(cause, address, _LATER) from error
                pause = max(pause, asked, 2**attempt)
            else:
                self._failures[host] = 0
                if isinstance(answer, str):
                    pause = 0  # Following a redirect is part of the same request.
                return answer
            finally:
                self._not_before[host] = time.monotonic() + pause
        self._failures[host] += 1
        raise InputError(f"could not be fetched in {_ATTEMPTS} attempts ({trouble})", address, _LATER)

    def _request(self, address: str, most_bytes: int) -> bytes | str:
        with self._opener.open(address, timeout=_SILENCE) as response:
            status, headers = response.status, response.headers
            if status in _REDIRECTS and "Location" in headers:
                with suppress(ValueError):
                    return urljoin(address, quote(str(headers["Location"]), _KEPT, "latin-1"))
            if status in _PASSING_TROUBLE:
                raise HTTPError(address, status, "", headers, None)
            if status != 200:
                advice = "It may need a login." if status in (401, 403) else "Check the address."
                raise NotServedError(f"is not served (HTTP {status})", address, advice)
            return _body(response, address, most_bytes)


def _body(response: HTTPResponse, address: str, most_bytes: int) -> bytes:
    content, deadline = bytearray(), time.monotonic() + _LONGEST_DOWNLOAD
    # `length` counts the announced bytes that are still to come.
    while len(content) + (response.length or 0) <= most_bytes:
        if not (chunk := response.read1(1 << 20)):
            if response.length:
                raise IncompleteRead(bytes(content), response.length)
            return bytes(content)
        content += chunk
        if time.monotonic() > deadline:
            raise InputError(f"did not arrive within {_LONGEST_DOWNLOAD // 60} minutes", address, _LATER)
    raise InputError(f"is over the limit of {most_bytes / 1e6:g} MB", address, "Download it by other means.")


def _as_sent(address: str) -> str:
    """The address in ASCII, as a browser would send it."""
    with suppress(ValueError):
        parts = urlsplit(address.strip())
        if "@" in parts.netloc:
            raise InputError("an address holds a user name or password, which Reglet does not send")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            host = parts.netloc.encode("idna").decode()
            return urlunsplit((parts.scheme, host, quote(parts.path, _KEPT), quote(parts.query, _KEPT), ""))
    raise InputError("is no http or https address", address, "Correct it.")


def _retry_after(error: HTTPError) -> float:
    """Seconds. The header gives them, or a date."""
    stated = error.headers.get("Retry-After", "").strip()
    if stated.isdecimal():
        return float(stated)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(stated):
            return mktime_tz(date) - time.time()
    return 0
