"""A message renders its parts in one order, and its arguments stay text."""

from nubes.common.messages import Message, MessageError, bullets, tr, trn


def test_the_cause_comes_first_and_the_doubt_last():
    message = Message(
        tr("resource already exists"),
        tr("A running instance is called {name}.", name="{prod}"),
        remedies=[tr("Change resource_name."), tr("Adopt it.")],
        facts={"decision": "error"},
        doubt=tr("A deleted instance may hold the name."),
    )

    assert str(message).splitlines() == [
        "resource already exists",
        "A running instance is called {prod}.",
        "  - Change resource_name.",
        "  - Adopt it.",
        "",
        "  decision: error",
        "",
        "[UNCERTAINTY] A deleted instance may hold the name.",
    ]


def test_a_number_chooses_the_form():
    assert [str(trn("{count} job", "{count} jobs", count)) for count in (0, 1, 2)] == ["0 jobs", "1 job", "2 jobs"]


def test_an_item_of_several_lines_stays_indented():
    assert str(bullets(["one\ntwo"])) == "  - one\n    two"


def test_extending_the_copy_of_an_error_leaves_the_first_alone():
    error = MessageError(tr("create failed"), facts={"instance_uid": "a"})
    twin = error.copy()

    twin.message = twin.message.extended(tr("The draft is removed."), facts={"instance_uid": "a", "stage": "b"})

    assert error.detail == "  instance_uid: a"
    assert twin.detail == "The draft is removed.\n\n  instance_uid: a\n  stage: b"
