"""Small resource blocks, and the requests that faults aim at, for the tests through the real CLI."""

POLLS = {"method": "GET", "path": "/instanceOperations/*"}
RUN = "/instanceOperations/*/run"
ACCESS = 'access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }'
DELETED_ON_DESTROY = "suspend_on_destroy = false\nkeep_on_destroy = false"


def block(type_name, label, *lines):
    return "\n".join([f'resource "nubes_{type_name}" "{label}" {{', *lines, "}\n"])


def cache(*lines, name="cache"):
    return block("redis", name, f'resource_name = "{name}"', ACCESS, *lines)


def storage(*lines):
    return block("s3", "files", 'resource_name = "files"', 'display_name = "Acme"', *lines)


def bucket(owner, name="photos"):
    return block("s3bucket", name, f'resource_name = "{name}"', f'bucket_name = "{name}"', f"s3_user_uid = {owner}")


def operations(cloud, instance=None):
    return [job.operation for job in cloud.control.jobs(instance) if not job.foreign]
