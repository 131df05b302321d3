"""A write-only secret that the platform never returns is in no private state, and is never reset in silence."""

import pytest

from nubes.catalog.catalog import load_catalog
from tests.support.standin import Ref, StandIn

FIRST, SECOND = "First-Passw0rd-1", "Other-Passw0rd-2"
QUEUE, ACCESS, SIZE = "nubes_queue.it", "nubes_queue_access.it", "nubes_queue_size.it"
SERVICE = """
service: {id: 900, name: queue}
operations:
- name: create
  id: 9001
  kind: instance
  action: create
  params:
  - {id: 1, code: note, type: string}
  - {id: 5, code: seed, type: string, sensitive: true, unreadable: true}
- {name: delete, id: 9004, kind: instance, action: delete}
- name: modify
  id: 9002
  kind: instance
  action: modify
  params:
  - {id: 2, code: note, type: string}
  - {id: 3, code: size, type: integer > 0}
  - {id: 4, code: apiKey, type: string, sensitive: true, unreadable: true}
- {name: reconcile, id: 9003, kind: action, action: reconcile}
- {kind: modifier, modifier: access, action: modify, params: [{code: apiKey, required: true}]}
- {kind: modifier, modifier: size, action: modify, params: [{code: size}]}
"""


@pytest.fixture
def terraform(tmp_path):
    (tmp_path / "queue.yaml").write_text(SERVICE)
    catalog = load_catalog([tmp_path])
    standin = StandIn({"operation_timeout": "10s"}, catalog=catalog)
    standin.catalog = catalog
    standin.config[QUEUE] = {"resource_name": "it"}
    standin.config[SIZE] = {"queue_id": Ref(QUEUE), "size": 1}
    return standin


def apply(terraform):
    run = terraform.apply()
    assert run.ok, str(run)
    assert terraform.apply().changes == {}
    return terraform.cloud.instance("it").params.get("apiKey")


@pytest.mark.parametrize("owner", [QUEUE, ACCESS])
def test_it_is_in_no_private_state_and_a_job_that_cannot_carry_it_warns(terraform, owner):
    block = terraform.config.setdefault(owner, {"queue_id": Ref(QUEUE)})
    block |= {"api_key_wo": FIRST, "api_key_wo_version": 1}
    assert apply(terraform) == FIRST
    assert FIRST not in repr(terraform.state)

    terraform.config[SIZE]["size"] = 2
    assert "a hidden value may have been reset" in terraform.apply()

    block |= {"api_key_wo": SECOND, "api_key_wo_version": 2}
    assert apply(terraform) == SECOND
    assert "Passw0rd" not in repr(terraform.state)


def test_the_configuration_fills_in_where_no_job_tells_the_value(terraform):
    terraform.config[QUEUE] |= {"api_key_wo": FIRST, "api_key_wo_version": 1}
    apply(terraform)
    terraform.cloud.start_job("it", "reconcile")
    terraform.config[QUEUE]["note"] = "changed"
    assert apply(terraform) == FIRST


def test_a_secret_in_the_state_is_still_copied_for_a_sibling(terraform):
    terraform.config[QUEUE]["api_key"] = FIRST
    apply(terraform)
    terraform.cloud.start_job("it", "reconcile")
    terraform.config[SIZE]["size"] = 2
    assert apply(terraform) == FIRST


@pytest.mark.parametrize("owner", [QUEUE, ACCESS])
def test_a_job_left_running_is_saved_with_no_digest_of_it(terraform, owner):
    block = terraform.config.setdefault(owner, {"queue_id": Ref(QUEUE)})
    block |= {"api_key_wo": FIRST, "api_key_wo_version": 1}
    apply(terraform)
    block |= {"api_key_wo": SECOND, "api_key_wo_version": 2}
    terraform.cloud.next_job("hold")

    assert not terraform.apply().ok

    assert b"left_running" not in terraform.state[owner].private
    assert "Passw0rd" not in repr(terraform.state)
    terraform.cloud.finish_jobs()
    assert apply(terraform) == SECOND


def test_two_modifiers_cannot_both_own_it(terraform):
    terraform.config[ACCESS] = {"queue_id": Ref(QUEUE), "api_key_wo": FIRST, "api_key_wo_version": 1}
    apply(terraform)
    terraform.config["nubes_queue_access.twin"] = terraform.config[ACCESS]
    assert "another resource" in str(terraform.plan().errors).lower()


def test_a_new_version_of_a_create_only_one_replaces_an_instance_that_allows_it(terraform):
    terraform.config = {QUEUE: {"resource_name": "it", "seed_wo": FIRST, "seed_wo_version": 1, "allow_replace": True}}
    apply(terraform)
    terraform.config[QUEUE] |= {"seed_wo": SECOND, "seed_wo_version": 2}

    run = terraform.apply()

    assert (run.ok, run.changes) == (True, {QUEUE: "replace"})
    assert "the deleted instance may hold its name" in run
    assert terraform.cloud.jobs(operation="create")[-1].params["seed"] == SECOND
    assert "Passw0rd" not in repr(terraform.state)
