"""What the engine knows of a service comes from catalogue keys, which a user's file gets by default or sets itself."""

from nubes.api.models import Instance
from nubes.catalog.catalog import load_catalog
from nubes.engine.plan.outputs import outputs_of
from nubes.values.codec import empty_form, to_wire

UID = "0A1B2C3D-0000-4000-8000-00000000000F"
SERVICE = """
service: {id: 900, name: queue%s}
operations:
- name: create
  kind: instance
  action: create
  params:
  - {code: peerUid}
  - {code: note}
  - {code: allowList, type: json}
  - {code: options, type: json}
- {name: create_user, kind: subresource, action: create, subresource: user, params: [{code: %s}]}
"""


def catalog_with(tmp_path, text):
    (tmp_path / "queue.yaml").write_text(text)
    return load_catalog([tmp_path])


def flat_outputs(service, params, out):
    return outputs_of(service, Instance(instance_uid="1", state={"params": params, "out": out}), {})["state_out_flat"]


def test_a_file_without_the_keys_gets_the_platforms_usual_habits(tmp_path):
    catalog = catalog_with(tmp_path, SERVICE % ("", "username"))
    service = catalog.services[900]
    param = service.operation("create").param

    assert [to_wire(param(code), UID) for code in ("peerUid", "note")] == [UID.lower(), UID]
    assert [empty_form(param(code)) for code in ("allowList", "options")] == [[], {}]
    assert catalog.resource_types["nubes_queue_user"].generates_password
    assert service.service.accounts_secret == "users"
    assert service.service.password_secret == "adminPass"
    out = {"internalConnect": {"master": "q.svc.", "replica": "r.svc."}}
    assert flat_outputs(service, {"resourceRealm": "k8s-4"}, out) == {
        "internalConnect.master": "q.svc.k8s-4",
        "internalConnect.replica": "r.svc.",
    }


def test_a_file_that_sets_the_keys_keeps_its_own(tmp_path):
    keys = ", accounts_secret: logins, partial_outputs: [{output: host, ends_with: ., append: zone}]"
    catalog = catalog_with(tmp_path, SERVICE % (keys, "login") + "subresources: {user: {password_owner: login}}")
    service = catalog.services[900]

    assert catalog.resource_types["nubes_queue_user"].generates_password
    assert service.service.accounts_secret == "logins"
    assert flat_outputs(service, {"zone": "example.com"}, {"host": "q."}) == {"host": "q.example.com"}


def test_a_user_with_no_user_name_gets_no_password(tmp_path):
    assert not catalog_with(tmp_path, SERVICE % ("", "email")).resource_types["nubes_queue_user"].generates_password


def test_a_service_that_the_catalogue_lacks_gets_the_usual_habits_too(catalog):
    service = catalog.service_or_generic(900)

    assert service.service.accounts_secret == "users"
    out = {"internalConnect": {"master": "q.svc."}}
    assert flat_outputs(service, {"resourceRealm": "k8s-4"}, out) == {"internalConnect.master": "q.svc.k8s-4"}
