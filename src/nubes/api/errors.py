"""Everything that can go wrong between us and the platform. Each text names the cause and the remedy.

NubesError
├── SettingsError
├── RequestError
│   ├── UnreachableError
│   │   └── UntrustedCertificateError
│   ├── ReplyLostError
│   ├── BadReplyError
│   └── StatusError
├── RefusedError
├── OperationTakenError
├── JobFailedError
├── NoVerdictError
├── WaitTimeoutError
└── StoppedError
"""

from collections.abc import Iterable, Mapping
from enum import Enum, auto

from nubes.common.errors import NubesError as NubesError
from nubes.common.errors import SettingsError as SettingsError
from nubes.common.messages import Message, Paragraph, Text, tr

_TRANSIENT = frozenset({401, 408, 424, 429, 502, 503, 504})


class Cause(Enum):
    """Why the platform said no. It is read from the raw text, so decide by this and never by a text for display."""

    NAME_TAKEN = auto()
    CONCURRENT_OPERATION = auto()
    ALREADY_EXISTS = auto()
    NOT_FOUND = auto()
    OTHER = auto()


class RequestError(NubesError):
    """One request failed. A `transient` failure may pass, so a read is worth repeating."""

    def __init__(
        self,
        summary: Message | Text | str,
        *body: "Paragraph | None",
        remedies: Iterable[Paragraph] = (),
        facts: Mapping[str, object] | None = None,
        transient: bool = False,
    ) -> None:
        super().__init__(summary, *body, remedies=remedies, facts=facts)
        self.transient = transient
        self.retry_after = 0.0


class UnreachableError(RequestError):
    """The request was never sent, so it has had no effect."""


class UntrustedCertificateError(UnreachableError):
    """No trusted CA has signed the endpoint's certificate."""


class ReplyLostError(RequestError):
    """The request was sent and no whole reply came, so it may have taken effect."""


class BadReplyError(RequestError):
    """The reply is not what the API promises, or is over a limit."""


class StatusError(RequestError):
    """The platform answered with an error."""

    def __init__(
        self,
        summary: Message | Text | str,
        *body: Paragraph,
        status: int,
        text: str,
        cause: Cause = Cause.OTHER,
        retry_after: float = 0.0,
        location: str = "",
    ) -> None:
        super().__init__(summary, *body, transient=status in _TRANSIENT)
        self.status = status
        self.text = text  # masked, for display
        self.cause = cause
        self.location = location
        self.retry_after = retry_after


class RefusedError(NubesError):
    """The operation cannot run as asked, and has not started."""


class OperationTakenError(NubesError):
    """Another client has put its own values into our operation."""


class JobFailedError(NubesError):
    """The job ran, and failed."""

    def __init__(
        self, summary: Message | Text | str, *body: Paragraph, error_log: str, cause: Cause = Cause.OTHER
    ) -> None:
        super().__init__(summary, *body)
        self.error_log = error_log  # masked, for display
        self.cause = cause


class NoVerdictError(NubesError):
    """The job ended, and the platform does not say how."""


class WaitTimeoutError(NubesError):
    """operation_timeout has passed. The job may go on."""


class StoppedError(NubesError):
    """The user has pressed Ctrl-C. The job may go on."""


def unexpected_reply(cause: Text, *, transient: bool = False) -> BadReplyError:
    """The error for a reply that lacks what we need. Something other than the API has probably sent it."""
    remedy = tr("Check api_endpoint and any proxy.")
    return BadReplyError(tr("the Nubes API sent an unexpected reply"), cause, remedies=[remedy], transient=transient)


def has_status(error: BaseException, *statuses: int) -> bool:
    """Whether the platform answered with one of these HTTP statuses."""
    return isinstance(error, StatusError) and error.status in statuses


def is_final(error: BaseException) -> bool:
    """Whether the platform has said no, so that trying the same again is of no use."""
    return isinstance(error, RefusedError | JobFailedError) or has_status(error, 400, 409, 422)
