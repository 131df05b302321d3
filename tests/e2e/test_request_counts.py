"""The request counts that docs/internals/performance.md promises. Times are for `make bench` alone."""

import pytest

from bench import workloads
from bench.polling import allowed_delay, notice


def requests_of(cloud, work):
    cloud.control.clear_logs()
    work()
    return [f"{request.method} {request.path}" for request in cloud.control.requests()]


def test_a_plan_with_no_change_reads_each_bucket_once(terraform, cloud):
    terraform.write(workloads.existing_buckets(cloud.control, 200))
    terraform.apply(converges=False)
    requests = requests_of(cloud, terraform.assert_no_changes)
    assert len(requests) == len(set(requests)) == 200


def test_twenty_creates_in_a_full_account(terraform, cloud):
    terraform.write(workloads.new_buckets_in_a_full_account(cloud.control))
    cloud.control.configure(latency=0.05)
    requests = requests_of(cloud, lambda: terraform.apply(converges=False))
    assert len(terraform.state()) == 20
    assert len(requests) <= 360


def test_a_server_and_its_hundred_subresources_share_one_read(terraform, cloud):
    terraform.write(workloads.postgres_with_subresources(cloud.control))
    terraform.apply(converges=False)
    server = terraform.resource("nubes_postgres.main")
    assert server["vault_fields"]
    assert len(requests_of(cloud, terraform.assert_no_changes)) == 1 + len(server["vault_fields"])

    cloud.control.delete_subresource("orders", "database", "db7")
    assert terraform.plan().changes == {"nubes_postgres_database.each[7]": "create"}


@pytest.mark.parametrize("seconds", [0.1, 0.4, 1, 2.4, 7, 24, 33, 100])
async def test_the_end_of_a_job_is_noticed_soon(seconds):
    assert 0 < (await notice(seconds)).delay <= allowed_delay(seconds)


async def test_an_hour_costs_about_as_many_polls_as_one_every_five_seconds():
    assert (await notice(3600)).polls <= 1.1 * 720
