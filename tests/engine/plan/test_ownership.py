"""Which intentions of two resources about one object go together."""

import itertools

import pytest

from nubes.engine.plan.ownership import Conflict, Intent, conflict_between, explain

ALLOWED = {"KEEP CREATE", "CREATE CREATE", "KEEP FORGET", "IMPORT FORGET", "REPLACE FORGET"}
ALLOWED |= {"DESTROY DESTROY", "DESTROY FORGET", "FORGET FORGET"}


def test_only_harmless_pairs_pass_and_their_order_does_not_matter():
    pairs = list(itertools.combinations_with_replacement(Intent, 2))

    assert {f"{one.name} {other.name}" for one, other in pairs if conflict_between(one, other) is None} == ALLOWED
    assert all(conflict_between(one, other) is conflict_between(other, one) for one, other in pairs)


@pytest.mark.parametrize(
    ("one", "other", "conflict"),
    [
        (Intent.DESTROY, Intent.CREATE, Conflict.DESTROYED_AND_CREATED),
        (Intent.FORGET, Intent.ADOPT, Conflict.DESTROYED_AND_ADOPTED),
        (Intent.DESTROY, Intent.IMPORT, Conflict.DESTROYED_AND_KEPT),
        (Intent.REPLACE, Intent.KEEP, Conflict.DESTROYED_AND_KEPT),
        (Intent.ADOPT, Intent.KEEP, Conflict.ADOPTED_FROM_OWNER),
        (Intent.KEEP, Intent.KEEP, Conflict.SHARED),
    ],
)
def test_a_conflict_with_a_destroy_names_a_way_out_for_a_deposed_object_too(one, other, conflict):
    assert conflict_between(one, other) is conflict
    detail = explain(conflict, "nubes_redis").detail
    assert ("moved {" in detail and "deposed" in detail) is conflict.name.startswith("DESTROYED")
