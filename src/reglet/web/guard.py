"""What every request passes first, so that other sites' pages cannot use the server."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

#: Of any request but an upload.
MOST_BODY_BYTES = 4_000_000

_HEADERS = {
    # The deep-zoom viewer adds a style element. No script but the workbench's own can run.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none';"
        " form-action 'self'; frame-ancestors 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        """Besides loopback and the address that it reached, a request may ask for these host names."""
        self._app, self._names = app, {name.lower().strip("[]") for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, path = Headers(scope=scope), scope["path"]
        host = headers.get("host", "").lower()
        if not self._is_own(host, scope):
            return 403, "This server does not go by that name. To give it one, start it with --name."
        # A link from elsewhere may open the workbench, but nothing more.
        is_link = (
            scope["method"] == "GET"
            and headers.get("sec-fetch-dest") == "document"
            and not path.startswith("/api/")
        )
        is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not is_link
        if is_foreign or headers.get("origin", f"http://{host}").lower() not in (
            f"http://{host}",
            f"https://{host}",
        ):
            return 403, "The request comes from another site."
        if not (scope["method"] == "PUT" and path.count("/") == 4 and path.endswith("/files")):
            if "transfer-encoding" in headers:
                return 411, "The request must state its length."
            if int(headers.get("content-length", 0)) > MOST_BODY_BYTES:
                return 413, f"The request is over the limit of {MOST_BODY_BYTES / 1e6:g} MB."
        return None

    def _is_own(self, host: str, scope: Scope) -> bool:
        """Another site can point its own name at this machine, and would then be of the same origin."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        reached = (scope.get("server") or ("",))[0].removeprefix("::ffff:")
        return (
            bool(name) and "@" not in host and (is_loopback(name) or name == reached or name in self._names)
        )
