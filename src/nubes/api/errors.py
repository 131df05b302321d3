"""Everything that can go wrong between us and the platform. Each text names the cause and the remedy.

NubesError
├── SettingsError        a provider argument or NUBES_* variable is wrong
├── RequestError         one request failed
│   ├── UnreachableError     it was never sent
│   ├── ReplyLostError       it was sent, and no whole reply came
│   ├── BadReplyError        the reply is not what the API promises, or is over a limit
│   └── StatusError          the platform answered with an error
├── RefusedError         the operation cannot run as asked, and has not started
├── OperationTakenError  another client has put its own values into our operation
├── JobFailedError       the job ran, and failed
├── NoVerdictError       the job ended, and the platform does not say how
├── WaitTimeoutError     operation_timeout passed; the job may go on
└── StoppedError         Ctrl-C; the job may go on
"""

from enum import Enum, auto

from nubes.common.errors import NubesError as NubesError
from nubes.common.errors import SettingsError as SettingsError

_TRANSIENT = frozenset({401, 408, 424, 429, 502, 503, 504})


class Cause(Enum):
    """Why the platform said no. It is read from the raw text, so decide by this and never by a text for display."""

    NAME_TAKEN = auto()
    CONCURRENT_OPERATION = auto()
    ALREADY_EXISTS = auto()
    NOT_FOUND = auto()
    OTHER = auto()


class RequestError(NubesError):
    def __init__(self, summary: str, detail: str = "", *, transient: bool = False) -> None:
        super().__init__(summary, detail)
        self.transient = transient
        self.retry_after = 0.0


class UnreachableError(RequestError):
    pass


class ReplyLostError(RequestError):
    pass


class BadReplyError(RequestError):
    pass


class StatusError(RequestError):
    def __init__(
        self,
        summary: str,
        detail: str,
        *,
        status: int,
        text: str,
        cause: Cause = Cause.OTHER,
        retry_after: float = 0.0,
        location: str = "",
    ) -> None:
        super().__init__(summary, detail, transient=status in _TRANSIENT)
        self.status = status
        self.text = text  # masked, for display
        self.cause = cause
        self.location = location
        self.retry_after = retry_after


class RefusedError(NubesError):
    pass


class OperationTakenError(NubesError):
    pass


class JobFailedError(NubesError):
    def __init__(self, summary: str, detail: str, *, error_log: str, cause: Cause = Cause.OTHER) -> None:
        super().__init__(summary, detail)
        self.error_log = error_log  # masked, for display
        self.cause = cause


class NoVerdictError(NubesError):
    pass


class WaitTimeoutError(NubesError):
    pass


class StoppedError(NubesError):
    pass


def has_status(error: BaseException, *statuses: int) -> bool:
    return isinstance(error, StatusError) and error.status in statuses


def is_final(error: BaseException) -> bool:
    """Whether the platform has said no, so that trying the same again is of no use."""
    return isinstance(error, RefusedError | JobFailedError) or has_status(error, 400, 409, 422)
