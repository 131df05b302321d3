"""Addresses of resources and modules, such as `module.shop.nubes_s3.main["a"]`."""

from collections.abc import Iterable
from typing import TypeAlias

from nubes.hcl.addresses import Step, address_text

_MOST_LISTED = 20

Address: TypeAlias = tuple[Step, ...]


def address_list(addresses: Iterable[Address]) -> str:
    """Joins addresses for a message. A long list is cut short, and says how many are left off."""
    texts = [address_text(address) for address in addresses]
    shown = ", ".join(texts[:_MOST_LISTED])
    return f"{shown}, … (+{len(texts) - _MOST_LISTED})" if len(texts) > _MOST_LISTED else shown


def without_indexes(address: Address) -> Address:
    """The address of the block."""
    return tuple(Step(step.name) for step in address)


def after_moves(address: Address, moves: Iterable[tuple[Address, Address]]) -> Address:
    """Applies `moved` blocks to an address. They may be chained, and written in any order."""
    waiting = list(moves)
    while True:
        move = next((each for each in waiting if _moved(address, *each)), None)
        if move is None:
            return address
        waiting.remove(move)
        address = _moved(address, *move)


def _moved(address: Address, source: Address, target: Address) -> Address:
    """Applies one move. The result is empty if the move does not concern the address."""
    head, rest = address[: len(source)], address[len(source) :]
    if head == source:
        return target + rest
    moves_all_instances = source[-1].key is None and target[-1].key is None
    if moves_all_instances and head[:-1] == source[:-1] and head[-1].name == source[-1].name:
        return (*target[:-1], Step(target[-1].name, head[-1].key), *rest)
    return ()
