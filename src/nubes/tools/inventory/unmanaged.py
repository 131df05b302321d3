"""Finds the instances of an account that no given state manages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import msgspec

from nubes.api.account import Account
from nubes.catalog.catalog import Catalog
from nubes.catalog.names import TYPE_PREFIX
from nubes.common.messages import Text, tr
from nubes.hcl.addresses import address_text
from nubes.tools.inventory.document import ComparedState, Comparison, Inventory, UsedBy, build_inventory
from nubes.tools.state.reader import (
    StateEntry,
    StateError,
    has_state,
    other_account_warning,
    read_state,
    read_state_file,
)

# The entries of each state, by its folder or file.
States: TypeAlias = Mapping[Path, Sequence[StateEntry]]

_CONFIGURATION = ("*.tf", "*.tf.json", "*.tofu", "*.tofu.json")


def read_states(folder: Path, files: Sequence[Path]) -> States:
    """Reads the folder's state, and the files. Raises StateError and FileError if any of them cannot be read."""
    saved = {file: read_state_file(file) for file in files}
    if has_state(folder):
        return {folder: read_state(folder), **saved}
    if any(file for pattern in _CONFIGURATION for file in folder.glob(pattern)):
        raise StateError(
            tr("{folder} is not initialised, so its state cannot be read.", folder=folder),
            remedies=[
                tr("Run `terraform init` there, then try again."),
                tr("To compare only with the files of --state, run this in a folder that has no configuration."),
            ],
        )
    if not saved:
        raise StateError(
            tr("{folder} has no Terraform state to compare the account with.", folder=folder),
            remedies=[tr("Run this in the folder of your configuration, or give a state file with --state.")],
        )
    return saved


def build_unmanaged(catalog: Catalog, account: Account, states: States) -> Inventory:
    """Builds the inventory of what the states do not manage. Each entry says what still uses it."""
    live = {summary.uid for summary in account.listing}
    owned = {path: {entry.instance_uid for entry in entries if _is_instance(entry)} for path, entries in states.items()}
    unmanaged = live.difference(*owned.values())

    referrers: defaultdict[str, list[str]] = defaultdict(list)
    for instance in build_inventory(catalog, account).instances:
        for target in {reference.id for reference in instance.references}:
            referrers[target].append(instance.name)
    children: defaultdict[str, set[str]] = defaultdict(set)
    for entries in states.values():
        for entry in filter(_is_nubes, entries):
            children[entry.instance_uid].add(address_text(entry.address))

    inventory = build_inventory(catalog, account, only=unmanaged)
    return msgspec.structs.replace(
        inventory,
        instances=[
            msgspec.structs.replace(each, used_by=UsedBy(referrers[each.id], sorted(children[each.id])))
            for each in inventory.instances
        ],
        compared_with=Comparison(
            managed=len(live - unmanaged),
            states=[ComparedState(str(path), len(uids & live), len(uids - live)) for path, uids in owned.items()],
        ),
    )


def state_warnings(inventory: Inventory) -> list[Text]:
    """Warns of each state that manages nothing here, since it is probably not the one that was meant."""
    if not inventory.compared_with:
        return []
    return [
        other_account_warning(state.path)
        if state.missing
        else tr("The state {path} has no Nubes instance. Check that it is the right one.", path=state.path)
        for state in inventory.compared_with.states
        if not state.managed
    ]


def _is_nubes(entry: StateEntry) -> bool:
    return entry.address[-2].name.startswith(TYPE_PREFIX)


def _is_instance(entry: StateEntry) -> bool:
    """Whether the resource is an instance, and not something on one, such as a user or a modifier."""
    # The catalogue is not asked, since the state may have a service that only another catalogue knows.
    return _is_nubes(entry) and "resource_name" in entry.attributes
