"""Short ways to write a configuration and to read the outcome."""

from nubes.hcl.writing import Block, Expression, document


def resource(address, **arguments):
    """`address` has no `nubes_`."""
    type_name, label = address.split(".")
    return document([Block("resource", [f"nubes_{type_name}", label], [arguments])])


def import_block(address, import_id):
    return document([Block("import", body=[{"to": Expression(f"nubes_{address}"), "id": import_id}])])


def changes(result):
    return {address.removeprefix("nubes_"): action for address, action in result.changes.items()}


def saying(diagnostics, words):
    """By the address of the resource, those that hold the words."""
    return {_address(each).removeprefix("nubes_"): each for each in diagnostics if words in each}


def _address(diagnostic):
    """Terraform gives none for a delete. The summary then has the name, which the tests use as the label."""
    return diagnostic.address or ".".join(part.strip() for part in diagnostic.summary.split('"')[:2])


def jobs(cloud):
    """The operations that were run since the last call, sorted."""
    operations = sorted(job.operation for job in cloud.control.jobs())
    cloud.control.clear_logs()
    return operations
