"""The cloud as it will be once a plan is applied. It reads the cloud only when a question needs that.

Each module adds one kind of question to those of the module before it: instances, references, values.
"""

from nubes.advisor.snapshot.setting import Setting
from nubes.advisor.snapshot.values import Snapshot

__all__ = ["Setting", "Snapshot"]
