import json

import pytest

from nubes.api.errors import RefusedError
from nubes.api.models import FormParam
from nubes.catalog.model import Operation, Param
from nubes.common.sentinels import MASK
from nubes.engine.plan.payload import Sources, nested, payload_for, with_random_defaults
from nubes.engine.plan.resets import lost_secrets

UID = "0a1b2c3d-0000-4000-8000-00000000000a"
_ = ABSENT = object()
TEXT = Param(code="p", default="default")
COUNT = Param(code="p", type="integer > 0")
SIZE = Param(
    code="p",
    type="map-fixed",
    required=True,
    fields=(Param(code="cpu", type="integer > 0", required=True, default="500"), Param(code="key", sensitive=True)),
)
DISKS = Param(
    code="p",
    type="array-map-fixed",
    item_key="name",
    fields=(Param(code="name", required=True), Param(code="size", type="integer > 0", required=True, default="10")),
)


def payload(param, desired=ABSENT, remote=ABSENT, prior=ABSENT, form=None):
    operation = Operation(name="modify", kind="instance", action="modify", params=(param,))
    sources = Sources(*({} if value is ABSENT else {"P": value} for value in (desired, remote, prior)))
    return payload_for(operation, (FormParam(1, "p"),) if form is None else form, sources)


@pytest.mark.parametrize(
    ("param", "desired", "remote", "prior", "sent"),
    [
        (TEXT, "desired", "remote", "state", "desired"),
        (TEXT, _, "remote", "state", "remote"),
        (TEXT, _, MASK, "state", "state"),
        (TEXT, _, _, "state", "state"),
        (TEXT, _, MASK, _, "default"),
        (TEXT, _, _, _, "default"),
        (TEXT, "", "remote", _, ""),
        (TEXT, _, "", _, ""),
        (Param(code="p"), _, MASK, _, None),
        (Param(code="p", unreadable=True), _, "a stand-in", "state", "state"),
        (COUNT, _, _, _, None),
        (COUNT, _, "", _, None),
        (COUNT, _, "3", _, "3"),
        (Param(code="p", type="integer >= 0", default="5"), _, 0, _, "0"),
        (Param(code="p", type="boolean", default="true"), _, False, _, "false"),
        (Param(code="p", type="boolean", default="true"), False, "true", _, "false"),
        (Param(code="p", type="uuid", ref=12), _, UID.upper(), _, UID),
        (Param(code="p", type="array"), _, None, _, "[]"),
        (Param(code="p", type="map"), _, "", _, "{}"),
        (Param(code="p", type="map"), {"A": "1"}, {"B": "2"}, _, '{"A":"1"}'),
        (Param(code="p", type="array", unmanaged_when_empty=True), [], [], _, None),
        (Param(code="p", type="array", unmanaged_when_empty=True), [], ["theirs"], _, '["theirs"]'),
        (SIZE, _, _, _, '{"cpu":500}'),
        (SIZE, {"key": 'a"b'}, '{"CPU": "700"}', _, '{"cpu":700,"key":"a\\"b"}'),
        (SIZE, {"cpu": 900}, {"cpu": 700, "key": MASK}, {"key": "state"}, '{"cpu":900,"key":"state"}'),
        (
            DISKS,
            [{"name": "new"}, {"name": "old"}],
            [{"name": "old", "size": "70"}],
            _,
            '[{"name":"new","size":10},{"name":"old","size":70}]',
        ),
    ],
)
def test_a_value_is_the_desired_the_remote_the_prior_or_the_default_one(param, desired, remote, prior, sent):
    assert payload(param, desired, remote, prior).get("p") == sent


def test_a_partly_masked_value_is_completed_from_the_state_or_refused():
    environment, remote = Param(code="p", type="map"), {"HOST": "db", "PASSWORD": MASK}

    assert json.loads(payload(environment, _, remote, {"PASSWORD": "known"})["p"]) == {
        "HOST": "db",
        "PASSWORD": "known",
    }
    with pytest.raises(RefusedError, match="Write its whole value"):
        payload(environment, _, remote)


def test_the_form_of_the_day_decides_which_parameters_there_are():
    operation = Operation(
        name="modify", kind="instance", action="modify", params=(SIZE, Param(code="lost", default="x"))
    )
    form = (
        FormParam(1, "p", data_descriptor={"cpu": {}, "gpu": {}}),
        FormParam(2, "newer", default_value="form default"),
        FormParam(3, "needed", is_required=True, default_value="7"),
        FormParam(4, "hidden"),
    )
    remote = {"p": {"cpu": 1, "gpu": 2, "output": 3}, "newer": "remote", "hidden": MASK, "lost": "y"}

    assert payload_for(operation, form, Sources({}, remote)) == {
        "p": '{"cpu":1,"gpu":2}',
        "newer": "remote",
        "needed": "7",
    }


def test_leaves_are_gathered_into_their_objects():
    assert nested({"a.x": 1, "b": 2, "a.y": 3}) == {"a": {"x": 1, "y": 3}, "b": 2}


def test_a_random_default_is_made_once(resource_types):
    first, second = (with_random_defaults(resource_types["vapp"], {}, {}) for _ in range(2))

    assert first["vappName"].startswith("vapp-")
    assert first != second
    assert with_random_defaults(resource_types["vapp"], {}, first) == first
    assert with_random_defaults(resource_types["vapp"], {"vappName": "mine"}, first) == {"vappName": "mine"}


@pytest.mark.parametrize(
    ("param", "sources", "lost"),
    [
        (TEXT, Sources({}, {"p": MASK}), ["p"]),
        (TEXT, Sources({"p": "new"}, {"p": MASK}), []),
        (TEXT, Sources({}, {"p": MASK}, {"p": "state"}), []),
        (TEXT, Sources({}, {}), []),
        (SIZE, Sources({"p": {"cpu": 1}}, {"p": {"cpu": 2, "key": MASK}}), ["p.key"]),
        (SIZE, Sources({}, {"p": {"key": MASK}}, {"p": {"key": "state"}}), []),
    ],
)
def test_a_masked_value_that_nobody_knows_is_named(param, sources, lost):
    assert lost_secrets(Operation(name="modify", kind="instance", action="modify", params=(param,)), sources) == lost
