"""The measurements. Each gives rows of the table."""

import asyncio
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bench import baseline, workloads
from bench.lab import LATENCY, Lab, Sample, Stand, Usage, run, seconds
from bench.polling import allowed_delay, notice
from nubes.catalog.catalog import load_catalog
from nubes.emulator.control import Control
from nubes.hcl.writing import document
from scripts.docgen.examples import Examples

_PARALLELISM = 10
_GO_POLL_SECONDS = 5
_PLAN = ("plan", "-no-color", "-detailed-exitcode")


class Row(NamedTuple):
    work: str
    reference: str
    target: str
    measured: str
    is_met: bool


def refresh(lab: Lab) -> Iterator[Row]:
    with lab.stand() as stand:
        _adopt(
            stand, lambda control: workloads.postgres_with_subresources(control).split('resource "nubes_postgres_u')[0]
        )
        secrets = len(stand.terraform.resource("nubes_postgres.main")["vault_fields"])
        requests = stand.requests(partial(stand.run, *_PLAN))
    work = f"Refresh of one instance (V = {secrets})"
    yield Row(work, "Go: 2 + V + R requests", "1 + V", f"{requests} requests", requests <= 1 + secrets)


def idle_plan(lab: Lab) -> Iterator[Row]:
    null = lab.null_workspace(200)
    with lab.stand() as stand:
        _adopt(stand, partial(workloads.existing_buckets, count=200))
        requests = stand.requests(partial(stand.run, *_PLAN))
        ours, bare = lab.timed(partial(stand.run, *_PLAN), partial(run, null, *_PLAN))
    model = Sample([value + 600 * LATENCY / _PARALLELISM for value in bare.values])
    ratio = ours.median / model.median
    yield Row("No-op plan, 200 buckets", "Go: 600 requests", "at most 205", f"{requests} requests", requests <= 205)
    yield Row("The same, in time", f"Go: {model:s}", "at most 0.7×", f"{ours:s}, {ratio:.2f}×", ratio <= 0.7)


def creates(lab: Lab) -> Iterator[Row]:
    counts, times = [], []
    for _ in range(lab.runs):
        with lab.stand() as stand:
            stand.terraform.write(workloads.new_buckets_in_a_full_account(stand.control))
            stand.terraform.init()
            times.append(seconds(partial(stand.run, "apply", "-no-color", "-auto-approve")))
            counts.append(len(stand.control.requests()))
    measured = f"at most {max(counts)} requests, {Sample(times):s}"
    yield Row(
        "20 bucket creates among 1,000 instances", "Go: 800 requests", "at most 360", measured, max(counts) <= 360
    )


def subresources(lab: Lab) -> Iterator[Row]:
    with lab.stand() as stand:
        _adopt(stand, workloads.postgres_with_subresources)
        requests = stand.requests(partial(stand.run, *_PLAN))
        stand.control.delete_subresource("orders", "database", "db7")
        is_seen = stand.terraform.plan().changes == {"nubes_postgres_database.each[7]": "create"}
    measured = f"{requests} requests, drift {'seen' if is_seen else 'missed'}"
    work = "No-op plan, PostgreSQL with 100 subresources"
    yield Row(work, "Go: reads none, misses drift", "at most 10, drift seen", measured, requests <= 10 and is_seen)


def polling(lab: Lab) -> Iterator[Row]:
    lengths = [0.1 * 1.09**step for step in range(122)]
    worst = max(asyncio.run(notice(length)).delay / allowed_delay(length) for length in lengths)
    target = "0.5 s or 20% of the job, never over 5 s"
    measured = f"at worst {worst:.0%} of that"
    yield Row("Delay in noticing a job's end, 0.1 s to 1 h", "Go: up to 5 s", target, measured, worst <= 1)
    go, ours = math.ceil(3600 / _GO_POLL_SECONDS), asyncio.run(notice(3600)).polls
    yield Row("Polls for an hour's job", f"Go: {go}", "at most 1.1×", f"{ours}, {ours / go:.2f}×", ours <= 1.1 * go)


def validate(lab: Lab) -> Iterator[Row]:
    resources = Examples(load_catalog()).resources.values()
    null = lab.null_workspace(len(resources))
    null.write("".join(f'resource "null_resource" "r{number}" {{}}\n' for number in range(len(resources))))
    with lab.stand() as stand:
        stand.terraform.write(document(part for resource in resources for part in resource.parts()))
        # So short a command varies more.
        ours, bare = lab.timed(partial(stand.run, "validate"), partial(run, null, "validate"), factor=3)
    ratio = ours.median / bare.median
    work = "`terraform validate`, a resource of every type"
    yield Row(work, f"Null provider: {bare:s}", "at most 2.2×", f"{ours:s}, {ratio:.2f}×", ratio <= 2.2)


def first_plan(lab: Lab) -> Iterator[Row]:
    def usage(count: int) -> Usage:
        with lab.stand(metered=lab.plugin) as stand:
            stand.terraform.write(workloads.buckets(count, workloads.seed_storage(stand.control), prefix="new"))
            stand.terraform.init()
            return stand.usage(partial(stand.run, "plan", "-no-color"))

    yield _growth("First plan", usage(200), usage(2000))


def large_plan(lab: Lab) -> Iterator[Row]:
    def usage(plugin: Path, count: int) -> Usage:
        with lab.stand(metered=plugin) as stand:
            _import_buckets(stand, count)
            return stand.usage(partial(stand.run, *_PLAN))

    before, large = usage(baseline.plugin(), 2000), usage(lab.plugin, 2000)
    yield _against_baseline("Plugin's CPU for a no-op plan of 2,000 resources", before, large)
    yield _growth("No-op plan", usage(lab.plugin, 200), large)


def topics(lab: Lab) -> Iterator[Row]:
    def usage(plugin: Path) -> Usage:
        with lab.stand(metered=plugin) as stand:
            stand.terraform.write(workloads.topics(stand.control, 300, "events"))
            stand.terraform.init()
            # One parent takes one job at a time, so the latency of 3,000 requests would add up to minutes.
            stand.control.configure(latency=0)
            used = stand.usage(partial(stand.run, "apply", "-no-color", "-auto-approve"))
            assert len(stand.terraform.state()) == 300
            return used

    work = "Plugin's CPU to apply 300 topics under one parent"
    # Single runs fall on either side of the target.
    rounds = [(usage(baseline.plugin()), usage(lab.plugin)) for _ in range(3)]
    before, now = (sorted(runs, key=lambda run: run.cpu_seconds)[1] for runs in zip(*rounds, strict=True))
    yield _against_baseline(work, before, now)


def large_account(lab: Lab) -> Iterator[Row]:
    results: dict[str, list[tuple[float, float]]] = {"export": [], "inventory": [], "advise": []}
    for size in (1000, 10_000):
        with lab.stand() as stand:
            workloads.mixed_account(stand.control, size)
            for command, found in results.items():
                took: list[float] = []
                usage = stand.usage(lambda: took.append(seconds(partial(stand.nubes, command))))  # noqa: B023
                found.append((took[0], usage.megabytes))
    for command, ((small_time, small_memory), (time, memory)) in results.items():
        measured = f"{time:.0f} s, {time / small_time:.1f}×; {memory:.0f} MB, {memory / small_memory:.1f}×"
        is_met = max(time / small_time, memory / small_memory) <= 11
        reference = f"1,000 instances: {small_time:.1f} s, {small_memory:.0f} MB"
        yield Row(f"`nubes {command}`, 10,000 instances", reference, "at most 11× of each", measured, is_met)


MEASUREMENTS = (
    validate, idle_plan, large_plan, topics, refresh, creates, subresources, polling, first_plan, large_account,
)  # fmt: skip
NEED_BASELINE = (large_plan, topics)


def _against_baseline(work: str, before: Usage, now: Usage) -> Row:
    ratio = now.cpu_seconds / before.cpu_seconds
    reference = f"{baseline.VERSION}: {before.cpu_seconds:.1f} s"
    return Row(work, reference, "at most 0.5×", f"{now.cpu_seconds:.1f} s, {ratio:.2f}×", ratio <= 0.5)


def _growth(work: str, small: Usage, large: Usage) -> Row:
    ratio = large.cpu_seconds / small.cpu_seconds
    return Row(
        f"{work}, 2,000 resources",
        f"200 resources: {small.cpu_seconds:.1f} s of CPU",
        "at most 11×, under 150 MB",
        f"{large.cpu_seconds:.1f} s, {ratio:.1f}×, {large.megabytes:.0f} MB",
        ratio <= 11 and large.megabytes < 150,
    )


def _adopt(stand: Stand, workload: Callable[[Control], str]) -> None:
    stand.terraform.write(workload(stand.control))
    stand.control.configure(latency=0)
    stand.run("apply", "-no-color", "-auto-approve")
    stand.control.configure(latency=LATENCY)


def _import_buckets(stand: Stand, count: int) -> None:
    """Terraform rewrites the whole state after each create, so thousands of them would take many minutes."""
    stand.terraform.write(workloads.existing_buckets(stand.control, count))
    uids = {record.name: record.uid for record in stand.control.instances("s3bucket")}
    blocks = (
        f'import {{\n  to = nubes_s3bucket.bucket[{number}]\n  id = "{uids[f"bucket-{number + 1}"]}"\n}}\n'
        for number in range(count)
    )
    imports = stand.terraform.write("".join(blocks), "imports.tf")
    stand.terraform.write(stand.terraform.path.joinpath("main.tf").read_text().replace("= true", "= false"))
    stand.control.configure(latency=0)
    stand.run("apply", "-no-color", "-auto-approve")
    stand.control.configure(latency=LATENCY)
    imports.unlink()
