"""Decide which requests may read and which may write."""

import base64
import ipaddress
import secrets
from dataclasses import dataclass, field

from starlette.exceptions import HTTPException

from kosgraph.errors import InputError

MIN_TOKEN_LENGTH = 16

_CHALLENGE = {"WWW-Authenticate": "Bearer"}


@dataclass(frozen=True)
class Access:
    """`token` allows reading and writing, and `read_token` allows only reading."""

    host: str = "127.0.0.1"
    token: str = field(default="", repr=False)
    read_token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        advice = "Generate a token with `openssl rand -hex 24`."
        if not (is_loopback(self.host) or self.token or self.read_token):
            raise InputError(
                f"Other machines can reach {self.host!r}, so the service needs a token in "
                f"KOSGRAPH_READ_TOKEN, or in KOSGRAPH_TOKEN to allow writing too. {advice}"
            )
        for token in filter(None, (self.token, self.read_token)):
            if len(token) < MIN_TOKEN_LENGTH or not all("!" <= letter <= "~" for letter in token):
                raise InputError(
                    f"A token needs {MIN_TOKEN_LENGTH} or more ASCII characters and no spaces. "
                    + advice
                )

    @property
    def open_to_read(self) -> bool:
        return is_loopback(self.host) and not self.read_token

    def check_reading(self, authorization: str) -> None:
        if not _has_token(authorization, self.token, self.read_token):
            detail = "This service needs a token. Send it as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, detail, _CHALLENGE)

    def check_writing(self, authorization: str) -> None:
        if not self.token:
            detail = "This service is read-only. To allow writing, start it with KOSGRAPH_TOKEN."
            raise HTTPException(403, detail)
        if not _has_token(authorization, self.token):
            detail = "Writing needs KOSGRAPH_TOKEN. Send it as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, detail, _CHALLENGE)


def is_loopback(host: str) -> bool:
    """Host names are never resolved, because the owner of a name controls its address."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _has_token(authorization: str, *tokens: str) -> bool:
    """Accept a bearer token, or a basic password for clients that can only be given a URL."""
    scheme, _, credentials = authorization.partition(" ")
    given = credentials.strip().encode()
    if scheme.lower() == "basic":
        try:
            given = base64.b64decode(given).partition(b":")[2]
        except ValueError:
            return False
    elif scheme.lower() != "bearer":
        return False
    return any(secrets.compare_digest(given, token.encode()) for token in tokens if token)
