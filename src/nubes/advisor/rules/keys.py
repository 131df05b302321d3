"""Rules about keys that Terraform drops."""

from collections.abc import AsyncIterator

from nubes.advisor.dropped_key import DroppedKey
from nubes.advisor.fixes import KeyFix
from nubes.advisor.resources import Resource
from nubes.advisor.rule import PLANNED, Problem, rule
from nubes.advisor.snapshot import Snapshot
from nubes.common.messages import Message, Text, tr
from nubes.common.terminal import quoted


@rule(
    "unknown-key",
    "warning",
    95,
    tr("An object has a key that its type lacks, so Terraform drops the value without a word."),
    on=lambda _: True,
    change_types=PLANNED,
    only_in_advise=True,
)
async def unknown_key(_: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    for dropped in resource.dropped_keys:
        key = quoted(dropped.attribute[-1])
        yield Problem(
            Message(
                tr("the key {key} has no effect", key=key),
                _evidence(dropped, key),
                tr("It is written at {place}.", place=dropped.place) if dropped.place else None,
            ),
            tr("Rename {key} to {nearest}.", key=key, nearest=dropped.nearest)
            if dropped.is_certain
            else tr(
                "Correct {key} or remove it. The nearest valid key is {nearest}.", key=key, nearest=dropped.nearest
            ),
            dropped.attribute,
            fixes=(KeyFix(resource, dropped.attribute, dropped.nearest),) if dropped.is_certain else (),
        )


def _evidence(dropped: DroppedKey, key: str) -> Text:
    keys = ", ".join(dropped.valid)
    if dropped.variable:
        return tr(
            "The type of var.{variable} has no key {key}, so Terraform drops it. The keys are: {keys}.",
            variable=dropped.variable,
            key=key,
            keys=keys,
        )
    return tr(
        "{attribute} has no key {key}, so Terraform drops it. The keys are: {keys}.",
        attribute=dropped.attribute[0],
        key=key,
        keys=keys,
    )


RULES = (unknown_key,)
