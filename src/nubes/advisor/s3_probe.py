"""Which buckets hold nothing. The Nubes API does not say, so this asks S3 itself."""

import asyncio
import os
from typing import Any

from nubes.api.errors import NubesError
from nubes.common.messages import tr
from nubes.common.settings import Settings

_SETTINGS = ("s3_endpoint", "s3_access_key", "s3_secret_key")
_AT_ONCE = 8
_TIMEOUT = 5
# The platform makes these for database backups, and they are empty until the first one.
_BACKUP_PREFIX = "technicals3backup-"


async def empty_buckets(arguments: Settings, enough: int) -> list[str]:
    """Returns the names of empty buckets, and stops once it has `enough`. Raises NubesError."""
    if missing := [name for name in _SETTINGS if not arguments.text(name)]:
        raise NubesError(
            tr("Only S3 knows which buckets are empty."),
            tr("Set {arguments} in the provider block.", arguments=", ".join(missing)),
        )
    try:
        from botocore.exceptions import BotoCoreError, ClientError
    except ImportError:
        raise NubesError(tr("There is no S3 client."), tr("Install terraform-provider-nubes[s3].")) from None
    try:
        s3 = await asyncio.to_thread(_connect, *(str(arguments.text(name)) for name in _SETTINGS))
        try:
            return await _search(s3, enough)
        finally:
            s3.close()
    except (BotoCoreError, ClientError, ValueError) as error:
        raise NubesError(str(error), tr("Check s3_endpoint, s3_access_key and s3_secret_key.")) from None


async def _search(s3: Any, enough: int) -> list[str]:
    def is_empty(name: str) -> bool:
        return not s3.list_objects_v2(Bucket=name, MaxKeys=1).get("Contents")

    listed = await asyncio.to_thread(s3.list_buckets)
    names = sorted(bucket["Name"] for bucket in listed.get("Buckets", ()))
    names = [name for name in names if not name.startswith(_BACKUP_PREFIX)]
    empty: list[str] = []
    for start in range(0, len(names), _AT_ONCE):
        batch = names[start : start + _AT_ONCE]
        answers = await asyncio.gather(*(asyncio.to_thread(is_empty, name) for name in batch))
        empty += [name for name, answer in zip(batch, answers, strict=True) if answer]
        if len(empty) >= enough:
            break
    return empty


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
