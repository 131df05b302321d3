"""State and private state of earlier versions open whole."""

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.plugin.diagnostics import Diagnostics
from nubes.provider.private import FORMAT, decode_private
from nubes.provider.provider import NubesProvider

PARENT = "0a1b2c3d-0000-4000-8000-000000000001"
JOB = "0a1b2c3d-0000-4000-8000-0000000000a1"
MARK = f"unfinished create (operation {JOB})"
RUN = f"{PARENT}:restart"


def upgraded(type_name, version, state):
    return NubesProvider(load_catalog()).resources[type_name].upgrade(version, state, Diagnostics())


@pytest.mark.parametrize(
    ("type_name", "state", "id_", "unfinished"),
    [
        ("nubes_redis", {"id": PARENT, "status": MARK}, PARENT, JOB),
        ("nubes_redis", {"id": PARENT, "status": "unfinished create"}, PARENT, "unknown"),
        ("nubes_redis", {"id": PARENT, "status": "running"}, PARENT, None),
        ("nubes_postgres_user", {"id": f"{PARENT}:user:app {MARK}"}, f"{PARENT}:user:app", JOB),
        ("nubes_mariadb_user", {"id": f"{PARENT}:user: {MARK}"}, f"{PARENT}:user:", JOB),
        ("nubes_service_operation", {"id": f"{RUN}:1 {MARK}", "run_id": "1"}, f"{RUN}:1", JOB),
        ("nubes_service_operation", {"id": f"{RUN}:a {MARK}", "run_id": f"a {MARK}"}, f"{RUN}:a {MARK}", None),
        ("nubes_service_operation", {"id": f"{RUN}:a unfinished create"}, f"{RUN}:a unfinished create", None),
    ],
)
def test_the_mark_of_an_unfinished_create_moves_to_its_attribute(type_name, state, id_, unfinished):
    state = upgraded(type_name, 1, state)
    assert (state["id"], state["unfinished_create"]) == (id_, unfinished)


def test_a_modifier_keeps_the_hidden_values_of_its_siblings():
    private = decode_private(b'{"format":1,"siblings":{"qosProfile":"gold"},"refs":{"22/edge":"x"}}')
    assert (private.format, private.hidden.values, private.refs) == (FORMAT, {"qosProfile": "gold"}, {"22/edge": "x"})


def test_a_mask_in_the_go_providers_state_is_no_password():
    state = upgraded("nubes_pgadmin", 0, {"id": PARENT, "resource_name": "admin", "password": "*******"})
    assert state["password"] is None
