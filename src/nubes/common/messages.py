"""The one type for all that the user is told: errors, warnings, findings and the output of commands.

A sentence is written whole inside `tr`, with named arguments, so that gettext can extract it. It stays data until the
plugin or a command renders it and masks its secrets.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self, TypeAlias, Union, cast

from nubes.common.translation import LANGUAGES, in_language, translated, translated_plural, unknown_language


@dataclass(frozen=True)
class Text:
    """One or more whole sentences, or a summary. Make it with `tr` or `trn`."""

    template: str
    arguments: Mapping[str, object] = field(default_factory=dict, hash=False)
    plural: str | None = None

    def __str__(self) -> str:
        if self.plural is None:
            return translated(self.template).format_map(self.arguments)
        count = cast(int, self.arguments["count"])
        return translated_plural(self.template, self.plural, count).format_map(self.arguments)


def tr(template: str, /, **arguments: object) -> Text:
    """Marks a text for translation. `template` is a literal, and names its arguments as in "{name}"."""
    return Text(template, arguments)


def trn(singular: str, plural: str, count: int, /, **arguments: object) -> Text:
    """Marks a text whose form depends on a number, which it can name as "{count}"."""
    return Text(singular, {"count": count, **arguments}, plural)


def number(value: int) -> Text:
    """A number with its thousands set apart. In Russian, a comma would read as a decimal sign."""
    if value < 1000:
        return Text(str(value))
    return tr("{thousands},{units}", thousands=number(value // 1000), units=f"{value % 1000:03}")


def decimal(digits: str) -> Text:
    """A number that was formatted with a point, with the decimal sign of the user's language."""
    whole, point, fraction = digits.partition(".")
    return tr("{whole}.{fraction}", whole=whole, fraction=fraction) if point else Text(digits)


def catalogue_text(text: str) -> Text:
    """Prose from a catalogue file. That of the shipped files is translated, and a user's own stays as it is."""
    return Text(text.replace("{", "{{").replace("}", "}}"))


@dataclass(frozen=True)
class Bullets:
    """A list, with one item on each line."""

    items: tuple["Paragraph", ...]

    def __str__(self) -> str:
        return "\n".join("  - " + str(item).replace("\n", "\n    ") for item in self.items)


# A plain string is never prose of ours. It is a name, a value, code, or what the platform has said.
Paragraph: TypeAlias = Union[Text, Bullets, "Message", str]


def bullets(items: Iterable[Paragraph]) -> Bullets:
    return Bullets(tuple(items))


class Message:
    """A summary, and a detail in this order: the cause, the remedies, the facts, and what is in doubt."""

    def __init__(
        self,
        summary: Text | str,
        *body: "Paragraph | None",
        remedies: Iterable[Paragraph] = (),
        facts: Mapping[str, object] | Iterable[tuple[str, object]] = (),
        doubt: Text | None = None,
    ) -> None:
        """The likeliest remedy comes first. `facts` are shown as `key: value`, and their keys are not translated."""
        self.headline = summary
        self.body = tuple(paragraph for paragraph in body if paragraph)
        self.remedies = tuple(remedies)
        self.facts = tuple(facts.items() if isinstance(facts, Mapping) else facts)
        self.doubt = doubt

    @property
    def summary(self) -> str:
        return str(self.headline)

    @property
    def detail(self) -> str:
        remedies = self.remedies if len(self.remedies) < 2 else (bullets(self.remedies),)
        text = ""
        for paragraph in (*self.body, *remedies):
            # A list stands right under the sentence that leads to it.
            gap = "\n" if isinstance(paragraph, Bullets) else "\n\n"
            text += f"{gap}{paragraph}" if text else str(paragraph)
        facts = "\n".join(f"  {key}: {value}" for key, value in self.facts)
        doubt = f"[UNCERTAINTY] {self.doubt}" if self.doubt else ""
        return "\n\n".join(part for part in (text, facts, doubt) if part)

    def extended(
        self,
        *body: "Paragraph | None",
        remedies: Iterable[Paragraph] = (),
        facts: Mapping[str, object] | None = None,
        doubt: Text | None = None,
    ) -> "Message":
        """The message with more to say. A fact that it has already is not repeated."""
        known = {key for key, _ in self.facts}
        new_facts = [(key, value) for key, value in (facts or {}).items() if key not in known]
        return Message(
            self.headline,
            *self.body,
            *body,
            remedies=(*self.remedies, *remedies),
            facts=(*self.facts, *new_facts),
            doubt=doubt or self.doubt,
        )

    def __str__(self) -> str:
        return f"{self.summary}\n{self.detail}".strip()

    def __repr__(self) -> str:
        return f"Message({self.summary!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


class MessageError(Exception):
    """The root of all expected failures. Each carries the message that tells the user its cause and its remedy."""

    def __init__(
        self,
        summary: Message | Text | str,
        *body: "Paragraph | None",
        remedies: Iterable[Paragraph] = (),
        facts: Mapping[str, object] | None = None,
        doubt: Text | None = None,
    ) -> None:
        """Takes a message, or the parts of one."""
        super().__init__(summary)
        message = summary if isinstance(summary, Message) else Message(summary)
        self.message = message.extended(*body, remedies=remedies, facts=facts, doubt=doubt)

    @property
    def summary(self) -> str:
        return self.message.summary

    @property
    def detail(self) -> str:
        return self.message.detail

    def __str__(self) -> str:
        return str(self.message)

    def copy(self) -> Self:
        """An equal error with no traceback. `copy.copy` would call a constructor, and those of subclasses differ."""
        twin = type(self).__new__(type(self), *self.args)
        vars(twin).update(vars(self))
        return twin


def in_english(text: object) -> str:
    """Renders a text, a message or an error for the log, which is the same in every language."""
    with in_language("en"):
        return str(text)


def language_warning() -> Message | None:
    """What to say if NUBES_LANGUAGE names a language that we do not have."""
    if not unknown_language():
        return None
    return Message(
        tr("NUBES_LANGUAGE is ignored"),
        tr("It names a language that the provider does not have."),
        remedies=[
            tr("Set it to one of {languages}, or unset it to follow the locale.", languages=", ".join(LANGUAGES))
        ],
    )
