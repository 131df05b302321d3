"""Advice on `moved` blocks, for an object whose address has changed."""

from collections.abc import AsyncIterator, Iterable
from typing import NamedTuple

from nubes.advisor.fixes import MovedFix
from nubes.advisor.moves import Move, Moves
from nubes.advisor.resources import Resource
from nubes.advisor.rule import Problem, rule
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.resource_types import OperationType
from nubes.common.messages import Message, Text, tr
from nubes.engine.plan.deletion_policy import deletion_policy_of, holds_data
from nubes.hcl.addresses import address_text


class MoveAdvice(NamedTuple):
    """What a finding says of a move."""

    evidence: Text
    remedy: Text
    chain: tuple[Resource, ...]
    fixes: tuple[MovedFix, ...] = ()


class _Planned(NamedTuple):
    moves: Moves
    resources: frozenset[Resource]
    leaders: dict[object, Resource]  # for each block whose indexes shift, the resource whose finding lists its moves


def _planned(snapshot: Snapshot) -> _Planned:
    if Moves not in snapshot.memos:
        unplanned = snapshot.resources[0].unplanned if snapshot.resources else ()
        snapshot.memos[Moves] = _Planned(Moves([*snapshot.resources, *unplanned]), frozenset(snapshot.resources), {})
    planned: _Planned = snapshot.memos[Moves]
    return planned


def moves_of(snapshot: Snapshot) -> Moves:
    return _planned(snapshot).moves


def advice_on(snapshot: Snapshot, resource: Resource, move: Move) -> MoveAdvice:
    """Words a move for the finding on `resource`, which is one of its two ends."""
    old, new = move.source.label, move.target.label
    evidence = tr("The same object is {old} in the state, and {new} in the configuration.", old=old, new=new)
    if move.is_plain:
        remedy = tr("Add this block, and the object stays as it is:\n{block}", block=_moved_blocks([(old, new)]))
        return MoveAdvice(evidence, remedy, move, (MovedFix(*move),))
    if (block := move.counted_block) is None:
        remedy = tr(
            "Give each address its earlier object back, or use new addresses with a moved block for each object. "
            "Terraform refuses a moved block whose old address is still in the configuration."
        )
        return MoveAdvice(evidence, remedy, move)
    evidence = tr("Its index has shifted: it is {old} in the state, and {new} in the configuration.", old=old, new=new)
    planned = _planned(snapshot)
    if (leader := planned.leaders.setdefault(block, resource)) is not resource:
        remedy = tr(
            "Change {block} from count to for_each. The finding on {other} lists the moved blocks.",
            block=address_text(block),
            other=leader.label,
        )
        return MoveAdvice(evidence, remedy, move)
    keyed = planned.moves.by_key(block)
    remedy = tr(
        "Change {block} from count to for_each, and add these blocks, with your own keys where they differ. Terraform "
        "refuses a moved block between two indexes that are in use.\n{blocks}",
        block=address_text(block),
        blocks=_moved_blocks((source, target) for source, target, _ in keyed),
    )
    # A subresource's name may be sensitive, and a report masks the secrets of the chain.
    return MoveAdvice(evidence, remedy, (*move, *(named for _, _, named in keyed if not named.is_instance)))


def _moved_blocks(moves: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"  moved {{\n    from = {old}\n    to   = {new}\n  }}" for old, new in moves)


def is_deleted_with_data(resource: Resource) -> bool:
    """Whether the plan deletes the object that the resource has in the state, and that object holds data."""
    return (
        resource.change_type in ("destroy", "replace")
        and holds_data(resource.resource_type)
        and deletion_policy_of(resource.resource_type, resource.prior or {}).action == "delete"
    )


@rule(
    "address-changed",
    "warning",
    90,
    tr("An object is destroyed at one address and created at another, with no moved block."),
    on=lambda resource_type: not isinstance(resource_type, OperationType),
    change_types=("destroy", "replace", "update", "create"),
    only_in_advise=True,
)
async def address_changed(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    planned = _planned(snapshot)
    move = planned.moves.by_source.get(resource)
    if move and is_deleted_with_data(resource):
        return  # data-deleted gives the same advice
    arrival = planned.moves.by_target.get(resource)
    if move is None and arrival and arrival.source not in planned.resources:
        move = arrival
    if move:
        advice = advice_on(snapshot, resource, move)
        yield Problem(
            Message(
                tr("its address has changed"),
                advice.evidence,
                tr("Terraform takes them for two objects, so it plans to destroy one and create the other."),
            ),
            advice.remedy,
            chain=advice.chain,
            fixes=advice.fixes,
        )


RULES = (address_changed,)
