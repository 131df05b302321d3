from nubes.api.listing import Listing
from nubes.api.models import InstanceSummary


def summary(uid, name, service_id, status="running", **fields):
    return InstanceSummary(
        instance_uid=uid, display_name=name, service_id=service_id, explained_status=status, **fields
    )


OLD = summary("a", "shop", 1, "deleted")
SHOP = summary("B", " Shop ", 1, last_operation_uid="JOB")
BUCKET = summary("c", "shop", 2)
LISTING = Listing([OLD, SHOP, BUCKET])


def test_a_deleted_instance_counts_only_as_a_namesake():
    assert list(LISTING) == [SHOP, BUCKET]
    assert LISTING.deleted == [OLD]
    assert LISTING.named(1, "SHOP") == [SHOP]
    assert LISTING.namesakes(1, "SHOP") == [OLD, SHOP]


def test_a_name_is_looked_up_in_one_service_or_in_all():
    assert LISTING.named(2, "shop") == [BUCKET]
    assert LISTING.named(None, "shop") == [SHOP, BUCKET]
    assert LISTING.named(3, "shop") == []
    assert LISTING.only(1).with_deleted == [OLD, SHOP]


def test_an_instance_that_names_no_service_belongs_to_the_one_that_was_listed():
    bare = summary("d", "blog", None)
    assert Listing([bare], service_id=1).named(1, "blog") == [bare]
    assert Listing([bare]).named(1, "blog") == []
    assert Listing([bare]).named(None, "blog") == [bare]


def test_the_last_operation_is_given_in_lower_case():
    assert [LISTING.last_operation_uid(uid) for uid in "bcx"] == ["job", None, None]
