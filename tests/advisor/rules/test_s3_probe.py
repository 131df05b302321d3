"""Which buckets count as empty, against an S3 that gives the rarer answers."""

import asyncio
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

import pytest
import trustme

from nubes.advisor.s3_probe import empty_buckets
from nubes.api.errors import NubesError
from nubes.common.settings import Settings
from tests.faults.network import serve_http, server_context

TRUNCATED = "<IsTruncated>true</IsTruncated>"
# For each kind of bucket, its answers that are not an empty page. A number is the status of an error.
ANSWERS = {
    "empty": {},
    "full": {"list-type": "<Contents><Key>a</Key></Contents>"},
    "versioned": {"versions": "<Version><Key>a</Key></Version>"},
    "hidden": {"versions": f"<DeleteMarker><Key>a</Key></DeleteMarker>{TRUNCATED}"},
    "truncated": {"list-type": TRUNCATED},
    "uploading": {"uploads": "<Upload><Key>a</Key></Upload>"},
    "simple": {"versions": 501, "uploads": 501},
    "denied": {"list-type": 403},
    "guarded": {"versions": 403},
}
CODES = {403: "AccessDenied", 501: "NotImplemented"}


def s3_with(*names):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            if bucket := url.path.strip("/"):
                answers = ANSWERS[bucket.partition("-")[0]]
                answer = next((answer for word, answer in answers.items() if f"&{word}" in f"&{url.query}"), "")
            else:
                answer = f"<Buckets>{''.join(f'<Bucket><Name>{name}</Name></Bucket>' for name in names)}</Buckets>"
            body = f"<Error><Code>{CODES[answer]}</Code></Error>" if answer in CODES else f"<Result>{answer}</Result>"
            self.send_response(answer if answer in CODES else 200)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    return Handler


def search(server, enough, **more):
    settings = {"s3_endpoint": server.url, "s3_access_key": "access", "s3_secret_key": "a-secret-key"}
    return asyncio.run(empty_buckets(Settings(settings | more, {}), enough))


def test_only_a_bucket_with_nothing_at_all_is_empty():
    with serve_http(s3_with(*ANSWERS)) as server:
        assert search(server, 2) == ["empty", "simple"]


def test_a_denied_bucket_is_named_only_where_it_decides():
    with serve_http(s3_with("denied", "empty-1", "empty-2", "full")) as server:
        assert search(server, 2) == search(server, 4) == ["empty-1", "empty-2"]
        with pytest.raises(NubesError, match=r'these buckets hold: "denied" \(AccessDenied\)\.'):
            search(server, 3)


def test_ca_file_and_insecure_cover_s3(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(ca_file := tmp_path / "ca.pem")
    with serve_http(s3_with("empty"), server_context(authority)) as server:
        with pytest.raises(NubesError, match="certificate of S3 is not trusted"):
            search(server, 1)
        assert search(server, 1, ca_file=str(ca_file)) == search(server, 1, insecure=True) == ["empty"]
