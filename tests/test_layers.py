import ast
import subprocess
import sys
import unittest
from functools import cache

from support import ROOT

PACKAGE = ROOT / "muse_memory"
# A folder imports only from those before it. Top-level modules come first of all.
FOLDERS = """redaction store shell hosts search extract workspace topics sessions history guards learn
recall sync importers admin""".split()
FRONT_ENDS = ("lifecycle", "cli", "mcp_server", "ui", "__main__")
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in PACKAGE.rglob("*.py")
}


def row_of(module):
    folder = module.partition(".")[0]
    if folder == "shortcut":  # which every hook runs first
        return FOLDERS.index("redaction")
    return (
        len(FOLDERS) if folder in FRONT_ENDS else FOLDERS.index(folder) if folder in FOLDERS else -1
    )


def names_imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def ours(*trees):
    names = (
        n.removeprefix("muse_memory.")
        for t in trees
        for n in names_imported(t)
        if "muse_memory." in n
    )
    return {name if name in MODULES else name.rpartition(".")[0] for name in names} - {""}


@cache
def imported_by(module):
    """Inside functions and for type annotations too."""
    return ours(MODULES[module]) - {module}


def reachable(*starts):
    found, waiting = set(), list(starts)
    while waiting:
        new = imported_by(waiting.pop()) - found
        found |= new
        waiting += new
    return found


class Layers(unittest.TestCase):
    def test_every_folder_has_a_place_and_says_its_job(self):
        for path in PACKAGE.glob("*/__init__.py"):
            self.assertIn(path.parent.name, (*FOLDERS, *FRONT_ENDS))
            self.assertTrue(ast.get_docstring(MODULES[path.parent.name]), path)

    def test_a_folder_imports_only_from_those_before_it(self):
        edges = [(module, other) for module, tree in MODULES.items() for other in ours(tree)]
        self.assertIn(("topics.save", "workspace.write"), edges)
        self.assertEqual([(a, b) for a, b in edges if row_of(b) > row_of(a)], [])

    def test_there_is_no_cycle(self):
        self.assertIn("store.files", reachable("topics.save"))
        self.assertEqual([module for module in MODULES if module in reachable(module)], [])

    def test_front_ends_do_not_import_the_store(self):
        for module in (module for module in MODULES if row_of(module) == len(FOLDERS)):
            self.assertEqual(
                [m for m in ours(MODULES[module]) if m.startswith("store")], [], module
            )

    def test_only_the_standard_library_is_imported(self):
        names = {
            name.split(".")[0] for tree in MODULES.values() for name in names_imported(tree)
        } - {
            "msvcrt",
            "fcntl",
            "pwd",
            "termios",
            "tty",
        }
        # Without `site`, nothing but the standard library can be found.
        script = f"import {', '.join(sorted(names - {'muse_memory'}))}"
        done = subprocess.run([sys.executable, "-I", "-S", "-c", script], capture_output=True)
        self.assertEqual(done.stderr, b"")
