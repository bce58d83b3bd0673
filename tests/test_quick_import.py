import shutil
import subprocess
import sys

from support import ROOT, Sandbox

SCRIPT = """
import sys
sys.pycache_prefix = sys.argv[1]
sys.path.insert(0, sys.argv[2])
from muse_memory import quick_import
quick_import.install()
from muse_memory.group import leaf
print(leaf.VALUE, type(leaf.__spec__.loader).__name__, leaf.__file__)
"""


class CachedModules(Sandbox):
    def setUp(self):
        super().setUp()
        package = self.root / "plugin" / "muse_memory"
        (package / "group").mkdir(parents=True)
        for name in ("__init__.py", "quick_import.py"):
            shutil.copy(ROOT / "muse_memory" / name, package)
        (package / "group" / "__init__.py").touch()
        self.leaf = package / "group" / "leaf.py"
        self.leaf.write_text("VALUE = 'first'")

    def loaded(self):
        command = [
            sys.executable,
            "-I",
            "-S",
            "-c",
            SCRIPT,
            self.root / "cache",
            self.root / "plugin",
        ]
        value, loader, path = subprocess.check_output(command, text=True).strip().split(" ", 2)
        self.assertEqual(path, str(self.leaf))
        return value, loader

    def test_what_python_has_cached_is_loaded_directly(self):
        self.assertEqual(self.loaded(), ("first", "SourceFileLoader"))
        self.assertEqual(self.loaded(), ("first", "CachedModule"))

    def test_an_upgraded_file_is_compiled_again(self):
        self.loaded()
        self.leaf.write_text("VALUE = 'upgraded'")
        self.assertEqual(self.loaded(), ("upgraded", "SourceFileLoader"))
        self.assertEqual(self.loaded(), ("upgraded", "CachedModule"))
