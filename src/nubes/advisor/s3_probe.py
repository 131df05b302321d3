"""Which buckets hold nothing. The Nubes API does not say, so this asks S3 itself."""

import asyncio
import os
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from nubes.advisor.resources import listed
from nubes.advisor.s3_transport import routed
from nubes.api.errors import NubesError
from nubes.common.messages import tr
from nubes.common.settings import Settings
from nubes.common.terminal import one_line, quoted

_SETTINGS = ("s3_endpoint", "s3_access_key", "s3_secret_key")
_AT_ONCE = 8
_TIMEOUT = 5
# The platform makes these for database backups, and they are empty until the first one.
_BACKUP_PREFIX = "technicals3backup-"


@dataclass
class Emptiness:
    """What a search has found."""

    empty: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # the name of a bucket, and the code of S3's refusal


async def empty_buckets(arguments: Settings, enough: int) -> list[str]:
    """Returns the names of empty buckets, and stops once it has `enough`.

    Raises NubesError, also where the buckets that cannot be read could make up that number.
    """
    if missing := [name for name in _SETTINGS if not arguments.text(name)]:
        raise NubesError(
            tr("Only S3 knows which buckets are empty."),
            tr("Set {arguments} in the provider block.", arguments=", ".join(missing)),
        )
    try:
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.parsers import ResponseParserError
    except ImportError:
        raise NubesError(tr("There is no S3 client."), tr("Install terraform-provider-nubes[s3].")) from None
    try:
        s3 = await asyncio.to_thread(_connect, *(str(arguments.text(name)) for name in _SETTINGS))
        with closing(s3), routed(s3, arguments):
            found = await _search(s3, enough)
    except (BotoCoreError, ClientError, ResponseParserError, ValueError) as error:
        raise NubesError(one_line(str(error)), tr("Check s3_endpoint, s3_access_key and s3_secret_key.")) from None
    if len(found.empty) < enough <= len(found.empty) + len(found.unreadable):
        refusals = [f"{quoted(name)} ({one_line(code)})" for name, code in found.unreadable.items()]
        raise NubesError(
            tr("S3 does not show what these buckets hold: {buckets}.", buckets=listed(refusals)),
            tr("Give the keys the right to list their objects, versions and uploads."),
        )
    return found.empty


async def _search(s3: Any, enough: int) -> Emptiness:
    from botocore.exceptions import ClientError

    def look(name: str) -> None:
        try:
            if _is_empty(s3, name):
                found.empty.append(name)
        except ClientError as error:
            found.unreadable[name] = str(error.response.get("Error", {}).get("Code"))

    found, buckets = Emptiness(), await asyncio.to_thread(s3.list_buckets)
    names = sorted(bucket["Name"] for bucket in buckets.get("Buckets", ()))
    names = [name for name in names if not name.startswith(_BACKUP_PREFIX)]
    for start in range(0, len(names), _AT_ONCE):
        batch = (asyncio.to_thread(look, name) for name in names[start : start + _AT_ONCE])
        # The client must not be closed under a request that is still running.
        for outcome in await asyncio.gather(*batch, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
        if len(found.empty) >= enough:
            break
    return Emptiness(sorted(found.empty), dict(sorted(found.unreadable.items())))


def _is_empty(s3: Any, name: str) -> bool:
    """Whether a bucket has no object, old version or unfinished upload. A page that is cut short may hide some."""
    from botocore.exceptions import ClientError

    page = s3.list_objects_v2(Bucket=name, MaxKeys=1)
    if page.get("Contents") or page.get("IsTruncated"):
        return False
    for ask, limit, key in (
        (s3.list_object_versions, "MaxKeys", "Versions"),
        (s3.list_multipart_uploads, "MaxUploads", "Uploads"),
    ):
        try:
            page = ask(Bucket=name, **{limit: 1})
        except ClientError as error:
            if error.response.get("Error", {}).get("Code") != "NotImplemented":
                raise
        else:
            if page.get(key) or page.get("IsTruncated"):
                return False
    return True


def _connect(endpoint: str, access_key: str, secret_key: str) -> Any:
    from botocore.config import Config
    from botocore.session import Session

    # The user's AWS profile has no say: it could name another endpoint, or a host to report to.
    fixed = {"profile": None, "config_file": os.devnull, "credentials_file": os.devnull, "csm_enabled": False}
    session = Session(session_vars={name: (None, None, value, None) for name, value in fixed.items()})
    config = Config(
        # With the bucket in the path, every request goes to the configured host itself.
        s3={"addressing_style": "path"},
        defaults_mode="legacy",
        connect_timeout=_TIMEOUT,
        read_timeout=_TIMEOUT,
        retries={"total_max_attempts": 1},
    )
    return session.create_client(
        "s3",
        region_name="us-east-1",
        endpoint_url=endpoint,
        aws_access_key_id=access_key,
        aws_secret_access_key=secret_key,
        config=config,
    )
