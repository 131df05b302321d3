"""No secret shows in the output or the log, whatever fails."""

import json

from tests.faults.snippets import ACCESS, POLLS, block


def test_a_cycle_with_failures_shows_no_secret_under_trace(terraform, cloud, tmp_path):
    control, log = cloud.control, tmp_path / "trace.log"
    passwords = ["Tr0ub4dor&3<x>", "second-Pa55word"]
    env = {"TF_LOG": "TRACE", "TF_LOG_PATH": str(log), "NUBES_LOG_LEVEL": "debug"}
    control.seed("s3", "backups")
    terraform.write(
        'variable "password" {}\n'
        + block("pgadmin", "ui", 'resource_name = "ui"', 'login = "me@example.com"', "password = var.password")
        + block("postgres", "db", 'resource_name = "db"', ACCESS, 'backup_configuration = { s3_uid = "backups" }')
        + block("postgres_user", "app", "postgres_id = nubes_postgres.db.id", 'username = "app"', 'role = "ddl_user"')
    )

    def command(name, password, ok):
        result = terraform.run(name, "-no-color", "-auto-approve", ok=ok, env=env | {"TF_VAR_password": password})
        control.heal()
        return result

    control.add_fault("status", status=400, body=passwords[1], text=f"{passwords[1]} is too weak")
    results = [command("apply", passwords[1], ok=False)]
    assert "******* is too weak" in results[0]
    control.next_job("fail", f"login with {passwords[0]} failed, header Bearer {cloud.token}", instance="ui")
    results += [command("apply", passwords[0], ok=False), command("apply", passwords[0], ok=True)]
    assert "login with ******* failed" in results[1]
    generated = terraform.resource("nubes_postgres_user.app")["password"]
    state = terraform.state()

    control.add_fault("status", status=502, text=f"upstream got {cloud.token}", **POLLS, nth=2)
    control.next_job("fail", f"role app with password {generated} is in use", operation="delete_user")
    results += [command("destroy", passwords[0], ok=False), command("destroy", passwords[0], ok=True)]
    assert "is in use" in results[-2]

    marked = ("password", "vault_secrets", "state_out_secrets", "state_params_secrets")
    plain = [
        {name: value for name, value in each["attributes"].items() if name not in marked} for each in state.values()
    ]
    shown = "\n".join([log.read_text(), json.dumps(plain), *(result.output for result in results)])
    assert "POST /instanceOperationCfsParams: HTTP 201" in shown
    secrets = ("Tr0ub4dor", passwords[1], generated, cloud.token)
    assert [line for line in shown.splitlines() if any(secret in line for secret in secrets)] == []
