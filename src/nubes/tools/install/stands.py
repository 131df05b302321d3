"""Notices a version that, for the Go provider, meant another stand than the endpoint in force."""

from urllib.parse import urlsplit

from nubes.common.messages import Message, tr
from nubes.common.settings import DEFAULT_ENDPOINT

_PRODUCTION_HOSTS = (urlsplit(DEFAULT_ENDPOINT).hostname, "deck-api.ngcloud.ru")
# The stand that each major version of the Go provider means, and how to select it here.
_STANDS = {
    "2": ("DEV", tr("Before you plan, set NUBES_API_ENDPOINT to the DEV stand's URL, which Nubes can give you.")),
    "3": (
        "TEST",
        tr(
            "Before you plan, set NUBES_API_ENDPOINT to {url}.", url="https://lk-api-gateway-test.ngcloud.ru/api/v1/svc"
        ),
    ),
}


def wrong_stand_warning(version: str, endpoint: str | None) -> Message | None:
    """Gives a warning if `version` stands for DEV or TEST while `endpoint`, or the default, is production."""
    major = version.partition(".")[0]
    if major not in _STANDS or not _is_production(endpoint or DEFAULT_ENDPOINT):
        return None
    stand, remedy = _STANDS[major]
    return Message(
        tr("For the Go provider, version {major}.x means the {stand} stand.", major=major, stand=stand),
        tr("Here the version is only a label, and the endpoint is production."),
        remedies=[
            remedy,
            tr("If your provider block already sets api_endpoint to that stand, nothing more is needed."),
        ],
    )


def _is_production(endpoint: str) -> bool:
    try:
        return urlsplit(endpoint).hostname in _PRODUCTION_HOSTS
    except ValueError:
        # The provider refuses such an endpoint itself, so it reaches no stand.
        return False
