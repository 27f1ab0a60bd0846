"""Connections that reach only the public internet, for addresses that other people give to a server."""

import socket
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from ipaddress import IPv6Address, ip_address, ip_network
from urllib import request

from reglet.errors import InputError

_NAT64, _COMPATIBLE = ip_network("64:ff9b::/96"), ip_network("::/96")


def is_public(host: str) -> bool:
    """For an IP address. One that only wraps an IPv4 address counts as that."""
    address = ip_address(host)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            address = ip_address(address.packed[-4:])
        elif address.is_site_local or address in _COMPATIBLE:
            return False
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast


def _connect(place: tuple[str, int], timeout: float, source: object = None) -> socket.socket:
    # The very addresses that were checked are used: asked again, a name server could give others.
    hosts = [str(found[4][0]) for found in socket.getaddrinfo(*place, type=socket.SOCK_STREAM)]
    if not all(map(is_public, hosts)):
        raise InputError("is not on the public internet", place[0], "Download the scans, and upload them.")
    for host in hosts[:-1]:
        try:
            return socket.create_connection((host, place[1]), timeout)
        except OSError:
            continue
    return socket.create_connection((hosts[-1], place[1]), timeout)


class PublicHandler(request.HTTPHandler, request.HTTPSHandler):
    def http_open(self, req: request.Request) -> HTTPResponse:
        return self._open(HTTPConnection, req)

    def https_open(self, req: request.Request) -> HTTPResponse:
        return self._open(HTTPSConnection, req)

    def _open(self, kind: type[HTTPConnection], req: request.Request) -> HTTPResponse:
        def connection(host: str, *, timeout: float) -> HTTPConnection:
            made = kind(host, timeout=timeout)
            made._create_connection = _connect  # type: ignore[attr-defined]
            return made

        return self.do_open(connection, req)  # type: ignore[arg-type]
