"""A service that the provider has never heard of needs one file and no code."""

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.emulator.server import serve_in_thread
from nubes.hcl.writing import Expression
from tests.support.configuration import resource
from tests.support.outcome import changes, operations_run

SERVICE = """\
format: 1
service: {id: 900, name: search}
operations:
- name: create
  kind: instance
  action: create
  params:
  - {code: unlockPIN, required: true, sensitive: true, unreadable: true}
  - &sizes
    code: sizes
    type: map-fixed
    required: true
    fields:
    - {code: nodeCount, type: integer > 0, required: true, default: 1, max: 5}
    - {code: licence, sensitive: true, unreadable: true}
  - &tls {code: needTLS, type: boolean, default: false}
- {name: modify, kind: instance, action: modify, params: [*sizes, *tls]}
- {name: delete, kind: instance, action: delete}
- name: create_index
  kind: subresource
  action: create
  subresource: index
  params: [&name {code: indexName, required: true}, {code: shards, type: integer > 0, default: 2}]
- {name: delete_index, kind: subresource, action: delete, subresource: index, params: [*name]}
- {name: compact, kind: action, action: compact}
- kind: modifier
  modifier: tls
  action: modify
  delete_strategy: inverse
  delete_params: [{code: needTLS, value: false}]
  params: [{code: needTLS, required: true}]
subresources:
  index: {collection: indices, holds_data: true}
"""


@pytest.fixture
def service_file(tmp_path):
    file = tmp_path / "search.yaml"
    file.write_text(SERVICE)
    return file


@pytest.fixture
def cloud(service_file):
    with serve_in_thread(catalog=load_catalog([service_file])) as emulator:
        yield emulator


def test_it_applies_changes_and_is_destroyed(cloud, terraform, service_file):
    def configuration(nodes):
        parent, sizes = Expression("nubes_search.main.id"), {"node_count": nodes, "licence": "licence-secret"}
        return (
            resource("search.main", resource_name="search", unlock_pin="pin-secret", sizes=sizes)
            + resource("search_index.logs", search_id=parent, index_name="logs")
            + resource("search_tls.main", search_id=parent, need_tls=True)
            + resource("search_compact.once", search_id=parent, run_id="1")
        )

    terraform.env["NUBES_CATALOG_PATH"] = str(service_file)
    terraform.write(configuration(1))
    terraform.apply()
    assert operations_run(cloud) == ["compact", "create", "create_index", "modify"]
    assert cloud.control.instance("search").params["sizes"] == {"nodeCount": 1, "licence": "licence-secret"}

    cloud.control.change("search", outputs={"setup": {"unlockPIN": "pin-secret"}})
    terraform.write(configuration(3))
    assert changes(terraform.apply()) == {"search.main": "update"}
    instance = cloud.control.instance("search")
    assert instance.params["sizes"] == {"nodeCount": 3, "licence": "licence-secret"}
    assert instance.params["needTLS"] is True
    assert instance.subresources["index"] == {"logs": {"indexName": "logs", "shards": 2}}
    assert "-secret" not in terraform.run("show", "-no-color").stdout

    terraform.destroy()
    assert cloud.control.instances() == []
