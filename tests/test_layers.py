import ast
import subprocess
import sys
import unittest

from support import ROOT

PACKAGE = ROOT / "muse_memory"
LAYERS = (
    {"__main__"},
    {"cli", "mcp_server", "ui", "lifecycle"},
    {"service", "learn"},
    {"capture", "recall", "upkeep", "exchange"},
    {"hosts", "store"},
)


def layer_of(part):
    return next((depth for depth, parts in enumerate(LAYERS) if part in parts), len(LAYERS))


def imports():
    """(the part of the package that imports, the module imported)."""
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((part, f"{node.module}.{alias.name}") for alias in node.names)


class Layers(unittest.TestCase):
    def test_imports_never_point_up(self):
        ours = {(part, name.split(".")[1]) for part, name in imports() if "muse_memory." in name}
        self.assertIn(("service", "store"), ours)
        self.assertEqual([(a, b) for a, b in ours if layer_of(b) < layer_of(a)], [])

    def test_front_ends_reach_memory_only_through_the_service(self):
        reached = {
            name.split(".")[1]
            for part, name in imports()
            if layer_of(part) == 1 and "muse_memory." in name
        }
        self.assertEqual(reached & LAYERS[3], set())

    def test_only_the_standard_library_is_imported(self):
        names = {name.split(".")[0] for _, name in imports()} - {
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
