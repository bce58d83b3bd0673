"""A module per host, that knows its plugin commands and where it records what is installed.

Each has `installation()`, which reads the host's files and starts nothing; `install_steps(folder)`
and `uninstall_steps()`; `to_start_hooks()`, what only the user can do to switch the plugin on; and
`tips()`, what is merely worth doing.
"""

from __future__ import annotations

from types import ModuleType

from muse_memory import hosts
from muse_memory.hosts.install import claude_code, codex, muse

INSTALLERS: dict[str, ModuleType] = {
    hosts.muse.NAME: muse,
    hosts.claude_code.NAME: claude_code,
    hosts.codex.NAME: codex,
}
