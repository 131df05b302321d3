# The steps share one state. Whichever fails, Terraform destroys what is in it at the end.

run "create" {
  assert {
    condition     = data.nubes_instance.probe[0].status == "running"
    error_message = "The new instance is not running."
  }

  assert {
    condition     = data.nubes_instances.listed.ids == tolist([lower(nubes_dummy.probe[0].id)])
    error_message = "The listing does not show the new instance exactly once."
  }

  assert {
    condition     = lookup(data.nubes_instance.probe[0].state_params, "durationMs", "") == "100"
    error_message = "The platform does not report the durationMs that the create was sent."
  }
}

run "modify" {
  variables {
    duration_ms = 200
  }

  assert {
    condition     = lookup(data.nubes_instance.probe[0].state_params, "durationMs", "") == "200"
    error_message = "The platform does not report the durationMs that the modify was sent."
  }
}

run "suspend" {
  variables {
    duration_ms   = 200
    desired_state = "suspended"
  }

  assert {
    condition     = data.nubes_instance.probe[0].status == "suspended"
    error_message = "The instance is not suspended."
  }
}

run "resume" {
  variables {
    duration_ms = 200
  }

  assert {
    condition     = data.nubes_instance.probe[0].status == "running"
    error_message = "The instance is not running again."
  }
}

run "delete" {
  variables {
    present = false
  }
}

# A step of its own, since Terraform may read a data source before it deletes a resource.
run "gone" {
  variables {
    present = false
  }

  assert {
    condition     = length(data.nubes_instances.listed.ids) == 0
    error_message = "The deleted instance is still listed as live."
  }
}
