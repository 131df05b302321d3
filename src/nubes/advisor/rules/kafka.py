"""What a Kafka cluster can hold."""

from collections.abc import AsyncIterator, Iterable

from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.items import Item, all_items, key_of, listed_items
from nubes.advisor.rules.readers import number
from nubes.advisor.rules.services import KAFKA
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import SubresourceType
from nubes.common.messages import Message, tr, trn

_BROKERS = ValuePath("clusterConfiguration.replicas")
_PARTITIONS, _REPLICAS = ValuePath("partitions"), ValuePath("replicas")
_PER_BROKER_AND_REPLICA = 100


@rule(
    "too-many-partitions",
    "error",
    75,
    tr("The topics of a Kafka cluster have more partitions than it takes."),
    on=lambda resource_type: resource_type.service.id == KAFKA and _PARTITIONS in resource_type.attributes,
    change_types=(*NEW, "update"),
    uncertain=True,
)
async def too_many_partitions(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    topic_type = resource.resource_type
    assert isinstance(topic_type, SubresourceType)
    own, replicas = number(resource.values.get(_PARTITIONS)), number(resource.values.get(_REPLICAS))
    if not (own and replicas) or not (resource.changes(_PARTITIONS) or resource.changes(_REPLICAS)):
        return
    if not (cluster := await snapshot.parent(resource)):
        return
    brokers = number(await snapshot.value(cluster, _BROKERS))
    items, key = await all_items(snapshot, cluster, topic_type), key_of(topic_type, resource.values)
    topics, listed = items.present, await listed_items(snapshot, cluster, topic_type) or {}
    # A topic that the plan creates may be there already, with more partitions.
    held = {name: number(topic.values.get(_PARTITIONS)) for name, topic in listed.items() if name not in items.deleted}
    others = sum(max(_partitions_after(topic), held.get(name, 0)) for name, topic in topics.items() if name != key)
    limit = _PER_BROKER_AND_REPLICA * brokers * replicas
    if not limit or own + others <= limit:
        return
    # Terraform may make this topic before the others, or after it has deleted one that has not been seen.
    existing = sum(
        held.get(name) or number((topic.resource.prior_values if topic.resource else topic.values).get(_PARTITIONS))
        for name, topic in topics.items()
        if name != key
    )
    is_certain = own > limit or (
        snapshot.complete and (own + existing > limit or _is_uniform(topics.values(), replicas))
    )
    can_shrink = resource.is_new and len(topics) == 1
    yield Problem(
        Message(
            trn(
                "the cluster would have {count} partition, and takes {limit}",
                "the cluster would have {count} partitions, and takes {limit}",
                own + others,
                limit=limit,
            ),
            tr(
                "The limit is {each} times the number of brokers ({brokers}), times the topic's replicas ({replicas}).",
                each=_PER_BROKER_AND_REPLICA,
                brokers=brokers,
                replicas=replicas,
            ),
        ),
        tr("Give the topics fewer partitions, or {cluster} more brokers.", cluster=cluster.label),
        topic_type.attributes[_PARTITIONS].attribute,
        (cluster,),
        (await snapshot.own_setting(resource, _PARTITIONS)).fix(limit) if can_shrink else (),
        None if is_certain else "warning",
        about=await snapshot.instance_key(cluster),
    )


def _partitions_after(topic: Item) -> int:
    """The platform refuses to take partitions away, so an update to fewer frees none."""
    before = topic.resource.prior_values if topic.resource and topic.resource.change_type == "update" else {}
    return max(number(topic.values.get(_PARTITIONS)), number(before.get(_PARTITIONS)))


def _is_uniform(topics: Iterable[Item], replicas: int) -> bool:
    """Whether no topic that changes has a higher limit, so that whichever comes last is refused."""
    changing = (topic for topic in topics if topic.resource and topic.resource.is_changing)
    return all(number(topic.values.get(_REPLICAS)) <= replicas for topic in changing)


RULES = (too_many_partitions,)
