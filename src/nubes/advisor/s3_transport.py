"""Sends botocore's requests by the same route as those to the API. botocore cannot be given a TLS context."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from nubes.api.errors import NubesError
from nubes.api.route import route_to, unusable_proxy
from nubes.api.trust import add_authorities, is_untrusted_certificate
from nubes.common.messages import tr
from nubes.common.settings import Settings

# botocore's own variables, of which the first that is set counts.
_BUNDLE_VARIABLES = ("AWS_CA_BUNDLE", "REQUESTS_CA_BUNDLE")


@dataclass(frozen=True)
class _Body:
    """A reply's body, in the form in which botocore reads it."""

    content: bytes

    def stream(self) -> Iterator[bytes]:
        yield self.content


@contextmanager
def routed(s3: Any, settings: Settings) -> Iterator[None]:
    """Within it, the client obeys the system's CAs, `ca_file`, `insecure` and the proxy. Raises NubesError."""
    from botocore.awsrequest import AWSResponse

    def send(request: Any, **_event: object) -> Any:
        try:
            reply = http.request(request.method, request.url, headers=dict(request.headers), content=request.body)
        except httpx.HTTPError as error:
            raise _failure(error) from None
        return AWSResponse(request.url, reply.status_code, dict(reply.headers), _Body(reply.content))

    with _http_client(s3, settings) as http:
        s3.meta.events.register("before-send.s3", send)
        yield


def _http_client(s3: Any, settings: Settings) -> httpx.Client:
    route = route_to(s3.meta.endpoint_url, settings.ca_file, insecure=settings.insecure)
    variable = next(filter(os.environ.get, _BUNDLE_VARIABLES), None)
    if variable and route.tls.check_hostname:
        add_authorities(route.tls, Path(os.environ[variable]), variable)
    timeout = httpx.Timeout(s3.meta.config.read_timeout, connect=s3.meta.config.connect_timeout)
    try:
        return httpx.Client(verify=route.tls, proxy=route.proxy, trust_env=False, timeout=timeout)
    except ImportError as error:
        raise unusable_proxy(error) from None


def _failure(error: httpx.HTTPError) -> NubesError:
    if is_untrusted_certificate(error):
        remedy = tr("If S3 or your proxy uses a private CA, set ca_file or NUBES_CA_FILE to its certificate.")
        return NubesError(tr("The certificate of S3 is not trusted."), str(error), remedies=[remedy])
    remedy = tr("Check s3_endpoint, the network, and HTTPS_PROXY and NO_PROXY.")
    return NubesError(tr("S3 cannot be reached."), str(error), remedies=[remedy])
