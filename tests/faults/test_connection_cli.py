"""Reads that fail or are cut short, tokens that expire, proxies and private certificate authorities."""

import trustme

from nubes.emulator.server import serve_in_thread
from tests.faults.network import connect_proxy, server_context
from tests.faults.snippets import POLLS, RUN, bucket, cache, operations, storage


def test_the_last_page_is_read_when_the_server_caps_the_size(terraform, cloud, nubes, tmp_path):
    cloud.control.configure(max_page_size=7)
    cloud.control.seed_many("s3", 29, "other")
    uid = cloud.control.seed("s3", "files", {"displayName": "Acme"})
    terraform.write(storage("adopt_existing_on_create = true") + bucket('"files"'))
    terraform.apply(converges=False)
    assert terraform.resource("nubes_s3.files")["id"] == uid
    assert cloud.control.instance("photos").params["s3UserUid"] == uid
    nubes("export", "--name", "files", "--out", tmp_path / "exported")
    assert uid in (tmp_path / "exported/nubes_s3.import.tf").read_text()


def refresh_fails(terraform, cloud, words, kind, **fault):
    cloud.control.add_fault(kind, times=None, **fault)
    error = terraform.apply("-refresh-only", ok=False).error
    cloud.control.clear_faults()
    assert words in error
    assert list(terraform.state()) == ["nubes_redis.cache"]


def test_a_refresh_that_fails_keeps_the_resource(terraform, cloud):
    terraform.write(cache())
    terraform.apply(converges=False)
    refresh_fails(terraform, cloud, "token has probably expired", "status", status=401)
    refresh_fails(terraform, cloud, "Referer", "html", status=403)
    refresh_fails(terraform, cloud, "instance not found", "status", status=500, text="instance not found")
    refresh_fails(terraform, cloud, "no reply", "reset")
    refresh_fails(terraform, cloud, "HTTP 200 with an error", "error_in_200")


def test_a_renewed_token_file_is_read_again(terraform, cloud, tmp_path):
    file = tmp_path / "token"
    file.write_text(cloud.token + "\n")
    cloud.control.add_fault(
        "callback", **POLLS, nth=2, callback=lambda _: file.write_text(cloud.control.replace_token())
    )
    terraform.write(cache())
    terraform.apply(env={"NUBES_API_TOKEN": "", "NUBES_API_TOKEN_FILE": str(file)}, converges=False)
    assert 401 in [request.status for request in cloud.control.requests()]


def test_without_a_token_file_the_rerun_finishes(terraform, cloud):
    cloud.control.add_fault("expire_token", path=RUN, when="after")
    terraform.write(cache())
    assert "Issue a new one" in terraform.apply(ok=False).error
    terraform.apply(env={"NUBES_API_TOKEN": cloud.control.replace_token()})
    assert operations(cloud) == ["create"]


def test_a_private_ca_a_proxy_and_no_proxy_work_together(terraform, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    terraform.write(cache())
    with serve_in_thread(tls=server_context(authority)) as cloud, connect_proxy(cloud.port) as proxy:
        env = {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token, "HTTPS_PROXY": proxy.url}
        error = terraform.apply(ok=False, env=env | {"NUBES_PREFLIGHT": "off"}).error
        assert "ca_file" in error
        assert len(proxy.tunnels) == 1

        env |= {"NUBES_CA_FILE": str(tmp_path / "ca.pem")}
        terraform.apply(env=env | {"NO_PROXY": ".corp.example,10.0.0.0/8"}, converges=False)
        tunnels = len(proxy.tunnels)
        assert tunnels > len(cloud.control.requests(writes_only=True))
        terraform.assert_no_changes(env=env | {"NO_PROXY": ".corp.example, 127.0.0.1"})
        assert len(proxy.tunnels) == tunnels


def test_a_reply_over_a_limit_is_refused_by_name(terraform, cloud):
    terraform.write(cache())
    terraform.apply(converges=False)
    cloud.control.clear_logs()
    refresh_fails(terraform, cloud, "limit of 32 MiB", "huge")
    refresh_fails(terraform, cloud, "64 levels deep", "deep")
    cloud.control.delete("cache", erase=True)
    refresh_fails(terraform, cloud, "limit of 1000 pages", "endless_list", path="/instances")
    assert len(cloud.control.requests()) < 10
