"""Who may use the server: the bind address, the API key, and browsers' Host and Origin."""

import hmac
import ipaddress
import re
import socket

from tfgec.errors import TfgecError
from tfgec.server.options import Options
from tfgec.server.refusals import Forbidden, Unauthenticated

# LanguageTool's add-on for Chrome and for Edge. Firefox and Safari give an add-on a random origin
# in each profile, so there every add-on passes. No web page can have such an origin.
ADD_ON_ORIGINS = (
    r"chrome-extension://(oldceeleldhonbafppcapldpdifcinji|hfjadhjooeceemgojogkhlppanjkbobc)"
    r"|(moz-extension|safari-web-extension)://[0-9A-Fa-f-]{36}"
)


class Access:
    """Raises `TfgecError` for options that would open the server to others by accident."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._key = options.api_key
        self.address = _resolve(options.host)
        if not (self.address.is_loopback or self._key or options.allow_unauthenticated):
            raise TfgecError(
                f"--host {options.host} lets other machines in. Set an API key (TFGEC_API_KEY or "
                "--api-key-file), or pass --allow-unauthenticated."
            )
        self.origins = {origin.lower().rstrip("/") for origin in options.allow_origin}
        names = [options.host, "localhost", *options.allow_host]
        if not self.address.is_loopback:
            names.append(socket.gethostname())
        self._hosts = {_without_port(name) for name in names}

    def listen(self, port: int) -> socket.socket:
        family = socket.AF_INET6 if self.address.version == 6 else socket.AF_INET
        try:
            return socket.create_server((str(self.address), port), family=family)
        except OSError as error:
            raise TfgecError(
                f"cannot listen on port {port}: {error.strerror}. "
                "Choose others with --grpc-port and --http-port."
            ) from None

    def check_ports(self) -> None:
        """Fail at once, rather than after loading the models, and with the cause."""
        with self.listen(self._options.grpc_port), self.listen(self._options.http_port):
            pass

    def check_key(self, authorization: str, api_key: str = "") -> None:
        """Accept the key as a bearer token, or as LanguageTool's `apiKey` parameter."""
        if not self._key:
            return
        scheme, _, token = authorization.partition(" ")
        offers = [api_key, token.strip() if scheme.lower() == "bearer" else ""]
        if not any(hmac.compare_digest(offer.encode(), self._key.encode()) for offer in offers):
            raise Unauthenticated("This server needs its API key, as 'Authorization: Bearer KEY'.")

    def check_browser(self, host: str, origin: str | None) -> None:
        """Refuse pages of other sites, also those that point their own name at this machine."""
        if not self._is_ours(_without_port(host)):
            raise Forbidden("This server does not go by that name. See tfgec serve --allow-host.")
        if origin is None or origin in self.origins or "*" in self.origins:
            return
        same_origin = origin.partition("://")[2] == host.lower()
        if not same_origin and not re.fullmatch(ADD_ON_ORIGINS, origin):
            raise Forbidden("Pages of that origin are refused. See tfgec serve --allow-origin.")

    def _is_ours(self, host: str) -> bool:
        if host in self._hosts or "*" in self._hosts:
            return True
        try:
            # Unlike a name, an address cannot be made to lead here from another site.
            return ipaddress.ip_address(host).is_loopback or not self.address.is_loopback
        except ValueError:
            return False


def _without_port(host: str) -> str:
    return re.sub(r":\d*\Z", "", host.lower()).strip("[]")


def _resolve(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise TfgecError(f"cannot listen on '{host}': {error}") from None
    addresses = (ipaddress.ip_address(entry[4][0]) for entry in found)
    return min(addresses, key=lambda address: address.version)
