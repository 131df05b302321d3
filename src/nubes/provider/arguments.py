"""The provider block."""

from nubes.api.errors import SettingsError
from nubes.common.settings import DEFAULT_ENDPOINT, Settings
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Attribute, Object, Schema, Type

_CHECKED_AT_VALIDATE = ("operation_timeout", "poll_interval", "request_timeout", "log_level", "preflight")


def _argument(description: str, type_: Type = "string", *, sensitive: bool = False) -> Attribute:
    return Attribute(type_, description, optional=True, sensitive=sensitive)


PROVIDER_SCHEMA = Schema(
    description="Manages the Nubes cloud. Each argument is also read from the variable `NUBES_<NAME>`.",
    attributes={
        "api_endpoint": _argument(
            f"The API's base URL. Default: `{DEFAULT_ENDPOINT}`. One with `index.cfm` selects the legacy form."
        ),
        "api_token": _argument("The token from the personal cabinet.", sensitive=True),
        "api_token_file": _argument("A file that holds the token. It is read again after a 401."),
        "insecure": _argument(
            "Skips TLS verification of the API, a proxy and S3, and allows plain HTTP to any host. Default: `false`.",
            "bool",
        ),
        "ca_file": _argument(
            "A PEM or DER file with a private CA, trusted beside the system's for the API, a proxy and S3."
        ),
        "referer": _argument(
            "The `Referer` header, for the filter in front of the API. Default: the endpoint's origin."
        ),
        "log_level": _argument(
            "What the terminal and `TF_LOG` show of a job: `none`, `info` (its stages, the default) or `debug`."
        ),
        "operation_timeout": _argument(
            f"How long a resource waits for its jobs. Default: `{Settings.operation_timeout.default}`."
        ),
        "poll_interval": _argument(
            f"The longest pause between two polls. Default: `{Settings.poll_interval.default}`."
        ),
        "request_timeout": _argument(f"How long one request may take. Default: `{Settings.request_timeout.default}`."),
        "preflight": _argument("`warn` (the default), `strict` (findings of severity error fail the plan) or `off`."),
        "ignore_findings": _argument(
            "The ids of rules to silence. In the variable they are comma-separated.", ("list", "string")
        ),
        "rules_path": _argument("A YAML file of team rules, or a folder of them."),
        "cloud_summary": _argument("Whether a plan with changes sums up the account. Default: `true`.", "bool"),
        "secrets_in_state": _argument(
            "`false` keeps the secrets that the platform gives out of the state and of plans. Default: `true`.", "bool"
        ),
        "s3_endpoint": _argument("The S3 endpoint, for the check of empty buckets."),
        "s3_access_key": _argument("The S3 access key, for the same check.", sensitive=True),
        "s3_secret_key": _argument("The S3 secret key, for the same check.", sensitive=True),
    },
)


def check_written(subject: str, config: Object, diagnostics: Diagnostics) -> None:
    """The durations and choices that the provider block and the resources share."""
    written = Settings({name: value for name, value in config.items() if isinstance(value, str)}, environ={})
    for name in _CHECKED_AT_VALIDATE:
        try:
            written.check(name)
        except SettingsError as error:
            diagnostics.add_error(error.message, subject=subject, path=(name,))
