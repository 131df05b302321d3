"""Presents a change of `x_wo_version` to the rest of the provider as a change of `x`, and takes `x` out of the result.

So a write-only secret is modified, replaced, refused and warned of by the same rules as one in the state.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nubes.catalog.write_only import WriteOnlySpec
from nubes.common.messages import Message, Text, tr
from nubes.common.sentinels import MASK, UNKNOWN
from nubes.plugin.diagnostics import AttributePath, Diagnostic
from nubes.plugin.schema import Object

# For a create-only value that is new for certain, though not known yet. It is only planned, and never sent.
_NEW_VALUE = "(write-only)"


@dataclass(frozen=True)
class SecretChange:
    """The values of `x` that stand for what happens to a write-only secret. The mask differs from any new value."""

    before: Any
    after: Any
    is_kept: bool = False


def in_use(specs: Sequence[WriteOnlySpec], resource: Object | None) -> list[WriteOnlySpec]:
    """The secrets that this configuration, plan or state has as write-only."""
    return [spec for spec in specs if resource and resource.get(spec.version) is not None]


def revealed(specs: Sequence[WriteOnlySpec], config: Object) -> Object:
    """The configuration with each write-only value in its plain attribute."""
    return config | {spec.plain: config[spec.value] for spec in specs if config.get(spec.value) is not None}


def change_of(
    spec: WriteOnlySpec, prior: Object | None, desired: Object, unrecorded: Collection[str] = ()
) -> SecretChange | None:
    """What happens to one secret. None if it is write-only neither before nor after."""
    version, old_version = desired[spec.version], prior[spec.version] if prior else None
    if version is None and old_version is None:
        return None
    if version is None:
        value = desired[spec.plain]
        # Nothing is left to compare a create-only value with, and a guess must not replace anything.
        if value is None or spec.secret.create_only:
            return SecretChange(value, value, is_kept=True)
        return SecretChange(MASK, value)
    if version == old_version:
        return SecretChange(desired[spec.value], desired[spec.value], is_kept=True)

    # Under ignore_changes, a plan does not get the value that the apply will.
    value = UNKNOWN if version is UNKNOWN or desired[spec.value] is None else desired[spec.value]
    if prior is None:
        return SecretChange(None, value)
    is_only_recorded = prior[spec.plain] is None and spec.secret.path in unrecorded
    if old_version is None and (spec.secret.create_only or is_only_recorded):
        return SecretChange(prior[spec.plain], value)
    if spec.secret.create_only and value is UNKNOWN and version is not UNKNOWN:
        return SecretChange(MASK, _NEW_VALUE)
    return SecretChange(MASK, value)


class Translation:
    """One plan or apply of a resource, in terms of its plain attributes."""

    def __init__(
        self, specs: Sequence[WriteOnlySpec], prior: Object | None, desired: Object, unrecorded: Collection[str]
    ) -> None:
        """`desired` is the configuration at plan. At apply it is the plan, with the write-only values added."""
        self._prior, self._desired = prior, desired
        self._no_values = {spec.value: None for spec in specs}
        found = ((spec, change_of(spec, prior, desired, unrecorded)) for spec in specs)
        self._changes = [(spec, change) for spec, change in found if change]

    def for_plan(self) -> tuple[Object | None, Object]:
        """The prior state and the configuration. A secret that is kept is omitted, as it may be unknown."""
        prior, config = self.for_apply()
        omitted = {spec.plain: None for spec, change in self._changes if change.is_kept}
        return prior and prior | omitted, config | omitted

    def for_apply(self) -> tuple[Object | None, Object]:
        """The prior and the planned state. A secret that is kept is in both, and so fills in where it is unreadable."""
        before = {spec.plain: change.before for spec, change in self._changes}
        after = {spec.plain: change.after for spec, change in self._changes}
        return self._prior and self._prior | before, self._desired | after | self._no_values

    def planned(self, resource: Object) -> Object:
        """The planned state, without the write-only values."""
        for spec, _ in self._changes:
            resource = resource | _stored(spec, self._desired)
        return resource

    def applied(self, state: Object) -> Object:
        """The new state, without the write-only values. A version is stored only once its value has arrived."""
        for spec, change in self._changes:
            is_unsent = not change.is_kept and state[spec.plain] == change.before != change.after
            state = state | _stored(spec, self._prior if self._prior and is_unsent else self._desired)
        return state

    @property
    def sends_secret(self) -> bool:
        """Whether a write-only value is among the changes."""
        return any(self._desired[spec.version] is not None and not change.is_kept for spec, change in self._changes)

    def path(self, path: AttributePath) -> AttributePath:
        """The argument that the user has written, for a path of the plain attribute."""
        spec = self._written_for(path)
        return (spec.version,) if spec else path

    def reworded(self, diagnostic: Diagnostic) -> Diagnostic:
        """A message about the plain attribute, pointed at the version and with the tie between the two."""
        spec = self._written_for(diagnostic.path)
        if spec is None:
            return diagnostic
        tie = tr(
            "A new {version} counts as a change of {plain} to the value of {value}.",
            version=spec.version,
            plain=spec.plain,
            value=spec.value,
        )
        return replace(diagnostic, message=diagnostic.message.extended(tie), path=(spec.version,))

    def only_recorded(self) -> Message | None:
        """The warning about create-only secrets that go back into the state, if there are any."""
        names = [
            spec.plain
            for spec, change in self._changes
            if change.is_kept and self._desired[spec.version] is None and change.after is not None
        ]
        if not names:
            return None
        return Message(
            tr("some values are only recorded"),
            tr(
                "These were write-only and cannot be modified, so they are stored in the state as written, and not "
                "sent: {attributes}. A later change is compared with them.",
                attributes=", ".join(names),
            ),
        )

    def earlier_versions(self, unfinished: Object) -> list[Text]:
        """The way out for each create-only secret of which an unfinished create has an earlier version."""
        stored = self.applied(unfinished)
        return [
            tr(
                "The create was started with an earlier {value}, which it cannot change. Apply with "
                "{version} = {number} first, and raise it afterwards.",
                value=spec.value,
                version=spec.version,
                number=stored[spec.version],
            )
            for spec, _ in self._changes
            if spec.secret.create_only and stored[spec.version] not in (None, self._desired[spec.version])
        ]

    def _written_for(self, path: AttributePath) -> WriteOnlySpec | None:
        specs = in_use([spec for spec, _ in self._changes], self._desired)
        return next((spec for spec in specs if path == (spec.plain,)), None)


def _stored(spec: WriteOnlySpec, source: Object) -> Object:
    return {spec.plain: source[spec.plain], spec.version: source[spec.version]}
