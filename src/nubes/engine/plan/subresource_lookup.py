"""Finds subresources in their parent. The shapes of most collections are not known, so any doubt is "cannot tell"."""

from contextlib import suppress
from copy import deepcopy
from typing import Any, NamedTuple

import msgspec

from nubes.api.models import Instance, Status
from nubes.catalog.model import Param, ValuePath
from nubes.catalog.resource_types import SubresourceType
from nubes.common.json_values import as_text, decode_json, is_empty, lookup
from nubes.common.sentinels import MASK
from nubes.values import dns
from nubes.values.attributes import from_params
from nubes.values.basics import Values, name_key
from nubes.values.codec import parse
from nubes.values.entries import entries_of, paired
from nubes.values.equality import differing

# Far more than the items of one parent. Beyond it the memory is emptied, which only costs time.
_MOST_REMEMBERED = 50_000


class _Listed(NamedTuple):
    """One entry of a parent's collection, parsed."""

    resource_type: SubresourceType
    values: Values
    has_key: bool
    key: list[str]  # comparable
    group: str  # shared by the entries that make one item


# By all that the parsing depends on, so none can be stale. Each create reads its parent anew, with every earlier item.
_parsed: dict[tuple[str, str, str | None, bytes], _Listed] = {}
# By type name.
_latest: dict[str, tuple[SubresourceType, Instance, list[_Listed] | None]] = {}


def items_of(resource_type: SubresourceType, parent: Instance) -> list[Values] | None:
    """All the items that the parent lists. None where it does not tell."""
    entries = _entries(resource_type, parent)
    return None if entries is None else _items(resource_type, entries)


def matches(resource_type: SubresourceType, parent: Instance, values: Values) -> list[Values] | None:
    """The items with the key of `values`, the most similar first. None where the parent does not tell."""
    entries = _entries(resource_type, parent)
    if entries is None or not resource_type.key:
        return None
    first = resource_type.key[0]
    if _is_list_key(resource_type, first):
        # One resource stands for several items.
        listed = {name_key(import_key(resource_type, item)) for item in _items(resource_type, entries)}
        param = resource_type.attributes[first].param
        own = [entry for entry in values.get(first) or () if name_key(_entry_name(param, entry)) in listed]
        return [{first: own}] if own else []
    key = comparable_key(resource_type, parent, values)
    groups = {entry.group for entry in entries if entry.key == key}
    items = _items(resource_type, [entry for entry in entries if entry.group in groups])
    found = [item for item in items if comparable_key(resource_type, parent, item) == key]
    # The key is the same by definition, and keeps the spelling that it has.
    written_key = {path: values[path] for path in resource_type.key} if found else {}
    found = [_in_order_of(resource_type, values, item) | written_key for item in found]
    return sorted(found, key=lambda item: len(differing(resource_type.attributes.values(), values, item)))


def as_listed(resource_type: SubresourceType, parent: Instance, key: Values) -> Values:
    """The key in the parent's own case. In any other it would differ from a true configuration, and be replaced."""
    text = import_key(resource_type, key)
    spellings = [import_key(resource_type, item) for item in items_of(resource_type, parent) or ()]
    listed = next((each for each in spellings if name_key(each) == name_key(text)), text)
    return key if text in spellings else values_of_key(resource_type, listed) or key


def import_key(resource_type: SubresourceType, values: Values) -> str:
    """The key of an item as the text of an import id, with a slash between its parts."""
    return "/".join(_key_text(resource_type.attributes[path].param, values.get(path)) for path in resource_type.key)


def values_of_key(resource_type: SubresourceType, key: str) -> Values | None:
    """The values that the text of an import id stands for. None if a part is missing."""
    if not resource_type.key:
        return {}
    parts = [part.strip() for part in key.split("/", len(resource_type.key) - 1)]
    if len(parts) != len(resource_type.key) or not all(parts):
        return None
    return {
        path: _from_text(resource_type.attributes[path].param, part)
        for path, part in zip(resource_type.key, parts, strict=True)
    }


def _entries(resource_type: SubresourceType, parent: Instance) -> list[_Listed] | None:
    """The entries of the parent's collection. None where it does not tell."""
    # One step asks several times about the same read, and a read never changes.
    latest_type, latest_parent, entries = _latest.get(resource_type.type_name, (None, None, None))
    if latest_type is not resource_type or latest_parent is not parent:
        entries = _read_entries(resource_type, parent)
        _latest[resource_type.type_name] = (resource_type, parent, entries)
    return entries


def _read_entries(resource_type: SubresourceType, parent: Instance) -> list[_Listed] | None:
    collection = lookup(parent.out, resource_type.collection, lookup(parent.params, resource_type.collection))
    if isinstance(collection, str):
        with suppress(ValueError):
            collection = decode_json(collection)
    if parent.at_rest().status is Status.SUSPENDED or not isinstance(collection, dict | list):
        return None
    if len(_parsed) > _MOST_REMEMBERED:
        _parsed.clear()
    named = collection.items() if isinstance(collection, dict) else [(None, entry) for entry in collection if entry]
    zone, entries = _zone(resource_type, parent), []
    for name, entry in named:
        inputs = (resource_type.type_name, zone, name, msgspec.json.encode(entry))
        listed = _parsed.get(inputs)
        if listed is None or listed.resource_type is not resource_type:
            listed = _parsed[inputs] = _listed(resource_type, parent, name, entry)
        if not listed.has_key:
            return None
        entries.append(listed)
    return entries


def _listed(resource_type: SubresourceType, parent: Instance, name: str | None, entry: Any) -> _Listed:
    item = _item(resource_type, parent, name, entry)
    has_key = not any(is_empty(item.get(path)) for path in resource_type.key)
    key = comparable_key(resource_type, parent, item)
    return _Listed(resource_type, item, has_key, key, _group(resource_type, item))


def _item(resource_type: SubresourceType, parent: Instance, name: str | None, entry: Any) -> Values:
    """One entry of the parent's collection as values. `name` is its key, where the collection is a map."""
    fields = entry if isinstance(entry, dict) else {}
    params = {spec.param.code.casefold(): spec.param for spec in resource_type.attributes.values()}
    item = from_params(
        resource_type, {code: _as_entries(params.get(code.casefold()), raw) for code, raw in fields.items()}
    )
    if name is None:
        name = entry if isinstance(entry, str) else as_text(lookup(fields, "name"))
    for path in resource_type.key:
        if _is_list_key(resource_type, path):
            name = _entry_name(resource_type.attributes[path].param, fields) or name
    item = (values_of_key(resource_type, name) or {}) | item
    return item | {
        path: _relative(resource_type, parent, item[path])
        for path in resource_type.key
        if isinstance(item.get(path), str)
    }


def _group(resource_type: SubresourceType, item: Values) -> str:
    """What is left of an item without its lists."""
    params = {path: resource_type.attributes[path].param for path in item}
    shared = {path: value for path, value in item.items() if not params[path].is_list}
    return as_text(shared | {path: dns.canonical_name(as_text(item[path])) for path in shared if params[path].dns_name})


def _items(resource_type: SubresourceType, entries: list[_Listed]) -> list[Values]:
    """Joins the entries that differ only in their lists, as a zone lists a record once for each of its values."""
    items = [deepcopy(entry.values) for entry in entries]
    if all(_is_list_key(resource_type, path) for path in resource_type.key):
        return items
    lists = [path for path, spec in resource_type.attributes.items() if spec.param.is_list]
    merged: dict[str, Values] = {}
    for entry, item in zip(entries, items, strict=True):
        first = merged.setdefault(entry.group, item)
        for path in lists:
            if first is not item and isinstance(first.get(path), list) and isinstance(item.get(path), list):
                first[path] = first[path] + item[path]
    return list(merged.values())


def _as_entries(param: Param | None, raw: Any) -> Any:
    """Makes a list of the one bare value that an item may give. That value is text, even if it reads as JSON."""
    if param is None or not param.is_list or len(param.fields) != 1 or is_empty(raw) or raw == MASK:
        return raw
    code, parsed = param.fields[0].code, parse(param, raw)
    if isinstance(raw, list):
        return [entry if isinstance(entry, dict) else {code: entry} for entry in raw]
    if isinstance(parsed, list) and all(isinstance(entry, dict) for entry in parsed):
        return parsed
    return [raw if isinstance(raw, dict) else {code: raw}]


def _in_order_of(resource_type: SubresourceType, values: Values, item: Values) -> Values:
    """The item with its lists in the written order, since a parent gives their values in any order."""
    ordered = dict(item)
    for path in item.keys() & values.keys():
        param, desired, current = resource_type.attributes[path].param, values[path], item[path]
        if len(param.fields) == 1 and isinstance(desired, list) and isinstance(current, list):
            entries = entries_of(current)
            pairs = paired(param, entries_of(desired), entries, item)
            written = [pairs[at] for at in sorted(pairs)]
            ordered[path] = [entries[at] for at in dict.fromkeys([*written, *range(len(entries))])]
    return ordered


def _is_list_key(resource_type: SubresourceType, path: ValuePath) -> bool:
    return resource_type.attributes[path].param.is_list


def _entry_name(param: Param, entry: Any) -> str:
    return as_text(lookup(entry, param.fields[0].code) if param.fields else entry)


def _key_text(param: Param, value: Any) -> str:
    if isinstance(value, list):
        return ",".join(_entry_name(param, entry).strip() for entry in value)
    return as_text(value).strip()


def _from_text(param: Param, text: str) -> Any:
    if not param.is_list:
        return parse(param, text)
    names = [name.strip() for name in text.split(",")]
    return [{param.fields[0].code: name} for name in names] if param.fields else names


def _relative(resource_type: SubresourceType, parent: Instance, key: str) -> str:
    """The key without the suffix that the platform may append to it."""
    return dns.without_zone(key, _zone(resource_type, parent)) if resource_type.info.key_suffix else key


def _zone(resource_type: SubresourceType, parent: Instance) -> str:
    suffix = resource_type.info.key_suffix
    return as_text(lookup(parent.params, suffix)) if suffix else ""


def comparable_key(resource_type: SubresourceType, parent: Instance, values: Values) -> list[str]:
    """The key of an item, in a form that is equal for all its spellings."""
    return [name_key(_relative(resource_type, parent, as_text(values.get(path)))) for path in resource_type.key]
