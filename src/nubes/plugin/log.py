"""The provider's log on stderr, with its secrets masked."""

import json
import logging
import os
import sys
import threading
import traceback
from collections.abc import Callable
from datetime import UTC, datetime

TRACE = 5

_ROOT_LOGGER = "nubes"
_LEVELS = {
    "error": logging.ERROR,
    "warn": logging.WARNING,
    "info": logging.INFO,
    "debug": logging.DEBUG,
    "trace": TRACE,
}


class _MaskingFormatter(logging.Formatter):
    def __init__(self, redact: Callable[[str], str]) -> None:
        super().__init__()
        self._redact = redact

    def masked_text(self, record: logging.LogRecord) -> str:
        """The record's message, and the full traceback of its exception."""
        text = record.getMessage()
        if record.exc_info and record.exc_info[1]:
            text += "\n" + "".join(traceback.format_exception(record.exc_info[1])).rstrip()
        return self._redact(text)


class HclogFormatter(_MaskingFormatter):
    """Writes one line of JSON for each record, which Terraform files under its level."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "@level": _level_name(record),
            "@message": self.masked_text(record),
            "@timestamp": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="microseconds"),
        }
        return json.dumps(entry)


class TerminalFormatter(_MaskingFormatter):
    """Writes plain text, for debug mode."""

    def format(self, record: logging.LogRecord) -> str:
        return f"{self.formatTime(record)} [{_level_name(record).upper()}] {self.masked_text(record)}"


def forward_logs(formatter: logging.Formatter, default_level: str = "off") -> None:
    """Sends this program's own records to stderr, from the level of TF_LOG_PROVIDER or TF_LOG upwards."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    logger = logging.getLogger(_ROOT_LOGGER)
    logger.handlers = [handler]
    logger.propagate = False
    logger.setLevel(_level_shown(default_level))


def silence_libraries() -> None:
    """Drops the output of libraries, which log URLs, headers and tracebacks that nobody has masked."""
    logging.getLogger().handlers = [logging.NullHandler()]
    logging.captureWarnings(True)
    logging.raiseExceptions = False
    sys.unraisablehook = lambda _failure: None
    threading.excepthook = lambda _failure: None


def _level_shown(default_level: str) -> int:
    name = (os.environ.get("TF_LOG_PROVIDER") or os.environ.get("TF_LOG") or default_level).lower()
    if name == "off":
        return logging.ERROR
    # Terraform takes any other word, such as JSON, for TRACE.
    return _LEVELS.get(name, TRACE)


def _level_name(record: logging.LogRecord) -> str:
    return next((name for name, level in _LEVELS.items() if record.levelno >= level), "trace")
