"""The shape of a gRPC method's handler, and the methods that can be answered without the provider."""

from collections.abc import Awaitable, Callable
from typing import TypeAlias

# Sends one encoded message of the reply.
Send: TypeAlias = Callable[[bytes], Awaitable[None]]
# Answers one encoded request.
Handler: TypeAlias = Callable[[bytes, Send], Awaitable[None]]
# Gives the encoded reply to each of SCHEMA_METHODS, or nothing if the provider must be asked.
StoredReplies: TypeAlias = Callable[[], Awaitable[dict[str, bytes]]]

PROVIDER_SERVICE = "/tfplugin6.Provider"
SHUTDOWN = "/plugin.GRPCController/Shutdown"
# Their requests are empty, and their replies depend on no configuration.
SCHEMA_METHODS = ("GetMetadata", "GetProviderSchema", "GetResourceIdentitySchemas")
# An empty reply says that there is nothing to list, to renew or to close.
EMPTY_METHODS = ("GetFunctions", "RenewEphemeralResource", "CloseEphemeralResource")
