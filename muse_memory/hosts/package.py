"""The old name for part of `hosts.plugin_copy`, until its importers have moved."""

import sys

from muse_memory.hosts import plugin_copy
from muse_memory.hosts.plugin_copy import contents, folder, write_copy

__all__ = ["contents", "folder", "write_copy"]
sys.modules[__name__] = plugin_copy
