"""Short ways to read what came of a run: its messages, its changes, and what the cloud got."""


def about(diagnostics, name, words=""):
    """The one diagnostic that has this name in its summary, and these words anywhere.

    Terraform plans again during apply, so it may give the same one twice.
    """
    found = list({each for each in diagnostics if f'"{name}"' in each.summary and words in each})
    assert len(found) == 1, f"{name}, {words!r}:\n" + "\n\n".join(map(str, diagnostics))
    return found[0]


def saying(diagnostics, words):
    """By the address of the resource, those that hold the words."""
    return {_address(each).removeprefix("nubes_"): each for each in diagnostics if words in each}


def _address(diagnostic):
    """Terraform gives none for a delete. The summary then has the name, which the tests use as the label."""
    return diagnostic.address or ".".join(part.strip() for part in diagnostic.summary.split('"')[:2])


def facts(diagnostic):
    """The `key: value` lines of a message."""
    lines = (line.strip().partition(": ") for line in diagnostic.detail.splitlines())
    return {key: value for key, colon, value in lines if colon and key.isidentifier()}


def jobs(cloud):
    """The operations since the last call, by the name of their instance."""
    found = {}
    for job in cloud.control.jobs():
        found.setdefault(job.instance, []).append(job.operation)
    cloud.control.clear_logs()
    return found


def operations_run(cloud):
    """The operations that were run since the last call, sorted."""
    operations = sorted(job.operation for job in cloud.control.jobs())
    cloud.control.clear_logs()
    return operations


def sent(cloud, name, operation="modify"):
    (job,) = cloud.control.jobs(name, operation=operation)
    return job.params


def writes(cloud):
    return [(each.method, each.path) for each in cloud.control.requests(writes_only=True)]


def statuses(cloud):
    return {each.name: each.status for each in cloud.control.instances(deleted=True) if not each.name.startswith("my-")}


def planned(plan, address):
    """One resource's change in `show -json`."""
    return next(each["change"] for each in plan["resource_changes"] if each["address"] == f"nubes_{address}")


def changes(result):
    return {address.removeprefix("nubes_"): action for address, action in result.changes.items()}


def unknown(change):
    """The attributes and map keys that a change of `show -json` does not know."""
    found = set()
    for name, marks in change["after_unknown"].items():
        if marks is True:
            found.add(name)
        elif isinstance(marks, dict):
            found |= {f"{name}:{key}" for key, mark in marks.items() if mark is True}
    return found
