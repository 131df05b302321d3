"""The constants with which Terraform starts a plugin. The plugin checks them, and the doctor sends them."""

PROTOCOL_VERSION = "6"
# Not a secret: Terraform sets it so that a plugin can tell that it was not started by hand.
MAGIC_COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
