"""What stands in front of the API: the header filter, and the tokens that select an account."""

import base64
import json
import re

from nubes.common.messages import tr
from nubes.emulator.account import DAY, Account
from nubes.emulator.endpoints import Endpoints
from nubes.emulator.errors import ControlError
from nubes.emulator.jobs import Jobs
from nubes.emulator.wire import GATEWAY_PREFIX, LEGACY_PREFIX, Call, Refusal, gateway_error, html_reply


class Gateway:
    def __init__(self, account: Account, endpoints: Endpoints, token: str | None) -> None:
        self._account, self._endpoints = account, endpoints
        self._added: dict[str, Endpoints] = {}  # by token
        self.issued: set[str] = set()
        self.issue(token)

    def issue(self, token: str | None = None) -> str:
        """Puts `token`, or a new one, in the place of the main token."""
        if token is None:
            token = self._new_token("emulator")
        if not re.fullmatch(r"[!-~]+", token):
            raise ControlError(tr("A token must fit an HTTP header. Use ASCII characters, and no spaces."))
        self.token, self.expired = token, False
        self.issued.add(token)
        return token

    def add(self, subject: str, *, same_account: bool) -> str:
        """Issues one more token, for the main account or for a new and empty one."""
        token = self._new_token(subject)
        self.issued.add(token)
        if same_account:
            self._added[token] = self._endpoints
        else:
            account = Account(self._account.platform)
            self._added[token] = Endpoints(account, Jobs(account))
        return token

    def _new_token(self, subject: str) -> str:
        """Makes a token in the shape of a JWT."""
        claims = {"sub": subject, "exp": int(self._account.now()) + 365 * DAY}
        parts = (json.dumps({"alg": "none", "typ": "JWT"}), json.dumps(claims), self._account.letters(24))
        return ".".join(base64.urlsafe_b64encode(part.encode()).decode().rstrip("=") for part in parts)

    def admit(self, call: Call) -> Endpoints:
        """Gives the endpoints of the account that the call's token selects, or refuses the call."""
        switches, headers = self._account.switches, call.headers
        if call.base is None:
            raise Refusal(html_reply(404, f"Not Found. The API is under {GATEWAY_PREFIX} and {LEGACY_PREFIX}"))
        if call.base == LEGACY_PREFIX and switches["legacy_url"] == "closed":
            raise Refusal(html_reply(410, "Gone"))
        closes = headers.get("connection", "").lower() == "close"
        if (
            (switches["header_filter"] != "none" and not headers.get("user-agent", "").startswith("Mozilla/5.0"))
            or (switches["header_filter"] == "both" and not headers.get("referer"))
            or (switches["connection_filter"] == "strict" and closes == (call.method == "GET"))
        ):
            raise Refusal(html_reply(403, "Forbidden"))
        scheme, _, token = headers.get("authorization", "").partition(" ")
        endpoints = self._endpoints if token == self.token else self._added.get(token)
        if self.expired or scheme != "Bearer" or not endpoints:
            raise gateway_error(401, "AUTHENTICATION_REQUIRED", "The token is missing, invalid or expired")
        return endpoints
