"""Which resources, values and variables an account gives."""

import pytest

from nubes.hcl.writing import Expression
from nubes.tools.export.labels import slug
from nubes.tools.export.selection import Selection
from tests.tools.export.accounts import CATALOG, Export, instance, row_of, uid_of


def discovered(*instances):
    return Export(*instances).discovery


def exported(*instances, **options):
    return Export(*instances, **options).added


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Orders DB (prod)", "orders_db_prod"),
        ("Ёжик съел щуку", "ezhik_sel_shchuku"),
        ("Café", "cafe"),
        ("1С", "_1s"),
        ("漢字", "unnamed"),
        ("a" * 59 + "-b", "a" * 59),
    ],
)
def test_labels(name, label):
    assert slug(name) == label


def test_a_shared_label_is_told_apart_whatever_the_order_and_the_filter():
    one, other = instance("llm_ai", "a-b"), instance("llm_ai", "a b")
    both = exported(one, other)
    assert len(both) == 2
    assert both.keys() == exported(other, one).keys()
    assert exported(one, filtered_out=[other]).keys() < both.keys()


@pytest.mark.parametrize(
    ("pattern", "names"),
    [("[prod] db", ["[Prod] db"]), ("[prod]*", ["[Prod] db"]), ("?", ["p"]), (uid_of("p").upper(), ["p"])],
)
def test_name_filters(pattern, names):
    rows = [row_of(instance("redis", name)) for name in ("[Prod] db", "p")]
    assert [row.name for row in filter(Selection(CATALOG, [], [pattern]), rows)] == names


@pytest.mark.parametrize(
    ("params", "modifiers", "on_parent"),
    [
        ({"needEnableAVI": False, "ipSpaceName": "no-needed"}, [], {"needEnableAVI", "ipSpaceName"}),
        ({"needEnableAVI": "true", "virtualServicesCount": "3"}, ["network"], set()),
        ({"needEnableAVI": False, "ipSpaceName": "internet"}, ["snat"], {"needEnableAVI"}),
    ],
)
def test_a_modifier_is_exported_when_it_is_in_effect_and_then_owns_its_fields(params, modifiers, on_parent):
    resources = exported(instance("vc_nsxt", "edge", params))
    assert list(resources)[1:] == [f"nubes_vc_nsxt_{name}.edge" for name in modifiers]
    assert resources["nubes_vc_nsxt.edge"].resource.values.keys() & params.keys() == on_parent


@pytest.mark.parametrize(
    ("entries", "count"), [([{}], 1), ([{"name": "a", "count": "0"}], 1), ([{"name": "a", "count": "2"}], 2)]
)
def test_released_addresses_are_no_allocation(entries, count):
    assert len(exported(instance("vc_org", "org", {"vIPConfigure": entries}))) == count


@pytest.mark.parametrize(
    ("service", "params", "path", "required"),
    [
        ("pgadmin", {"login": "a@example.com", "password": "*******"}, "password", True),
        ("nodejs", {"jsonEnv": {"A": "b"}}, "jsonEnv", False),
        (
            "nodejs",
            {"appConfiguration": {"gitPath": "https://me:t0ken@example.com/a"}},
            "appConfiguration.gitPath",
            False,
        ),
        ("nodejs", {"appConfiguration": {"gitPath": "https://t0ken@host/a"}}, "appConfiguration.gitPath", False),
        ("http", {"ingressAnnotations": {"auth-url": "https://host/?token=abcd"}}, "ingressAnnotations", False),
        ("http", {"ingressAnnotations": {"https://t0ken@host/": "x"}}, "ingressAnnotations", False),
        ("gitea", {"iniServerParams": {"LFS_JWT_SECRET": "abcdef"}}, "iniServerParams", False),
    ],
)
def test_secrets_become_sensitive_variables(service, params, path, required):
    (only,) = exported(instance(service, "app", params)).values()
    (variable,) = only.variables
    assert (variable.spec.path, variable.secret, variable.required) == (path, True, required)
    assert only.resource.values[path] == Expression(f"var.{variable.name}")


def test_a_required_field_that_the_platform_does_not_list_becomes_a_variable():
    user = exported(instance("postgres", "db", out={"users": {"app": {}}}))["nubes_postgres_user.db_app"]
    assert [(each.name, each.required, each.secret) for each in user.variables] == [
        ("postgres_user_db_app_role", True, False)
    ]


def test_references_in_a_circle_stay_text():
    one = instance("vcexternalip", "one", {"serviceUid": uid_of("other")})
    other = instance("vcexternalip", "other", {"serviceUid": uid_of("one")})
    sound = instance("vcexternalip", "sound", {"serviceUid": uid_of("cache").upper()})
    resources = exported(one, other, sound, instance("redis", "cache"))
    assert [each.resource.values["serviceUid"] for each in list(resources.values())[:3]] == [
        uid_of("other"),
        uid_of("one"),
        Expression("nubes_redis.cache.id"),
    ]


def test_a_refused_value_is_left_out_alone_unless_the_resource_needs_it():
    users = {"bad name": {"role": "app_user"}, "app": {"role": "app_user"}}
    database = instance("postgres", "db", {"postgresConfiguration": {"version": "9"}}, {"users": users})

    resources = exported(database)

    assert list(resources) == ["nubes_postgres.db", "nubes_postgres_user.db_app"]
    assert "postgresConfiguration.version" not in resources["nubes_postgres.db"].resource.values
    assert "postgres_configuration.version is left out" in str(resources["nubes_postgres.db"].resource.comments[0])
    (reason,) = discovered(database).left_out
    assert str(reason).startswith(
        'Left out nubes_postgres_user "bad name" of "db": the catalogue refuses its current username'
    )


def test_keys_that_the_platform_adds_to_a_fixed_shape_are_dropped():
    vdc = instance("vc_vdc", "vdc", {"storageConfig": [{"name": "SSD", "size": "5", "used": 1}]})
    assert exported(vdc)["nubes_vc_vdc.vdc"].resource.values["storageConfig"] == [{"name": "SSD", "size": 5}]


@pytest.mark.parametrize(
    ("one", "reason"),
    [
        (instance(9999, "new"), "service 9999 is not in the catalogue"),
        (instance("redis", "a", status="not created"), "it is a draft"),
        (instance("redis", "a", status="creating"), "it is being created"),
        (instance("redis", " "), "it has no name"),
    ],
)
def test_what_is_left_out_says_why(one, reason):
    discovery = discovered(one)
    assert discovery.found == []
    assert reason in str(discovery.left_out[0])


def test_only_what_holds_data_is_protected():
    out = {"users": {"app": {"role": "app_user"}}, "databases": {"orders": {"dbOwner": "app"}}}
    resources = exported(instance("postgres", "db", out=out), instance("nodejs", "app"))
    assert [address for address, each in resources.items() if each.resource.protected] == [
        "nubes_postgres.db",
        "nubes_postgres_database.db_orders",
    ]
