"""What a user gets from a wheel or a git URL, with the checkout out of reach."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

from support import OUTER_ENV, ROOT, Sandbox, needs
from support.stand_ins import COPILOT_PLUGINS, MUSE, put_program

from muse_memory import __version__
from muse_memory.hosts import plugin_copy

BUILDER = OUTER_ENV.get("MUSE_MEMORY_TESTS_PYTHON", "")
PIP = (BUILDER, "-m", "pip", "--isolated", "--disable-pip-version-check")


@needs(BUILDER, "needs MUSE_MEMORY_TESTS_PYTHON, a Python with .ci/requirements.txt")
class Distribution(Sandbox):
    def setUp(self):
        super().setUp()
        self.source = self.repository("source")
        strays = shutil.ignore_patterns(".git", ".venv", "__pycache__", "dist")
        shutil.copytree(ROOT, self.source, ignore=strays, dirs_exist_ok=True)

    def call(self, *command, stdin="", **env):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.project,
            env={**os.environ, **env},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def check_demo_and_install(self, *program, **env):
        self.source.rename(self.root / "gone")
        self.assertIn("ruff", self.call(*program, "demo", **env))
        put_program(self.root / "bin", "muse", MUSE)
        put_program(self.root / "bin", "copilot", COPILOT_PLUGINS)
        for name in ("gemini", "opencode"):
            put_program(self.root / "bin", name)
        result = self.call(*program, "install", "--json", PATH=str(self.root / "bin"), **env)
        self.assertEqual(json.loads(result)["version"], __version__)
        script = (self.home / ".config/opencode/plugins/muse-memory.js").read_text("utf-8")
        self.assertIn("The user ran /muse-memory:recall", script)
        self.assertTrue(
            (self.home / ".gemini/extensions/muse-memory/commands/recall.toml").exists()
        )
        copilot = json.loads((self.home / ".copilot/settings.json").read_text())
        self.assertEqual(copilot["enabledPlugins"], {"muse-memory@muse-memory": True})
        folder = self.root / copilot["extraKnownMarketplaces"]["muse-memory"]["source"]["path"]
        manifest = json.loads((folder / ".github/plugin/plugin.json").read_text())
        self.assertIn("hooks/pre_tool_use.py", (folder / manifest["hooks"]).read_text())

        plugin = self.data / "plugins/cache/local/muse-memory/digest/package"
        names = {
            path.relative_to(plugin).as_posix() for path in plugin.rglob("*") if path.is_file()
        }
        self.assertEqual(names, set(plugin_copy.contents()))
        self.turn("Always run ruff before pushing")
        payload = json.dumps({"session_id": "next", "cwd": str(self.project), "source": "startup"})
        script = plugin / "hooks/session_start.py"
        self.assertIn(
            "Always run ruff", self.call(sys.executable, "-I", "-S", script, stdin=payload)
        )

    def test_a_wheel_built_from_the_sdist_runs_demo_and_install(self):
        dist, venv = self.root / "dist", self.root / "venv"
        self.call(BUILDER, "-m", "build", "--no-isolation", "--outdir", dist, self.source)
        wheel = dist / f"muse_memory-{__version__}-py3-none-any.whl"
        info = f"muse_memory-{__version__}.dist-info"
        with zipfile.ZipFile(wheel) as archive:
            self.assertEqual(
                {name.split("/")[0] for name in archive.namelist()}, {"muse_memory", info}
            )
            self.assertNotIn(b"\nRequires-Dist:", archive.read(f"{info}/METADATA"))
        self.call(sys.executable, "-m", "venv", "--without-pip", venv)
        self.call(*PIP, "--python", venv, "install", "--no-index", wheel)
        self.check_demo_and_install(
            venv / ("Scripts" if os.name == "nt" else "bin") / "muse-memory"
        )

    def test_a_git_url_runs_demo_and_install(self):
        self.git("add", "--all", cwd=self.source)
        self.git("commit", "-m", "Release", cwd=self.source)
        site, url = self.root / "site", f"git+{self.source.as_uri()}"
        self.call(*PIP, "install", "--no-index", "--no-build-isolation", "--target", site, url)
        self.check_demo_and_install(sys.executable, "-S", "-m", "muse_memory", PYTHONPATH=str(site))
