import re

from muse_memory import hosts
from muse_memory.hosts.instructions import lines_loaded
from real_hosts.base import BOTH, CLAUDE, CODEX, RealHosts
from real_hosts.others import COPILOT, GEMINI, OPENCODE, OtherHost

IN_PROJECT = """AGENTS.md .claude/AGENTS.md api/AGENTS.md api/AGENTS.override.md web/AGENTS.md
    web/CLAUDE.md .claude/rules/deep/style.md api/.claude/rules/style.md""".split()
IN_HOME = ".claude/CLAUDE.md .claude/rules/style.md .codex/AGENTS.md".split()


class InstructionFiles(RealHosts):
    def put(self, folder, name):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"marker:{folder.name}/{name}\n\n@{path.name}.txt\n")
        path.with_name(f"{path.name}.txt").write_text(f"marker:{folder.name}/{name}.txt\n")

    def check_we_read_what_the_model_is_sent(self, start):
        for host in BOTH:
            with self.subTest(host=host):
                sent = self.talk(host, "Hello", cwd=start).sent[0]
                ours = "\n".join(
                    line.text for line in lines_loaded(host, str(self.project), str(start))
                )
                markers = [set(re.findall(r"marker:\S+", text)) for text in (ours, sent)]
                self.assertTrue(markers[0])
                self.assertEqual(*markers)

    def test_we_read_the_files_that_each_host_loads(self):
        for name in IN_PROJECT:
            self.put(self.project, name)
        for name in IN_HOME:
            self.put(self.home, name)
        self.check_we_read_what_the_model_is_sent(self.project / "api")
        self.put(self.project, "CLAUDE.local.md")
        self.check_we_read_what_the_model_is_sent(self.project / "api")
        for name in ("CLAUDE.md", ".claude/CLAUDE.md"):
            self.put(self.project, name)
        self.check_we_read_what_the_model_is_sent(self.project)


class EveryFile:
    """The files of all hosts are there, and a session that starts in `api` reads a file below."""

    def configure_files(self):
        pass

    def test_we_read_what_it_loads_at_the_start_and_know_whether_it_loads_more(self):
        names = """AGENTS.md CLAUDE.md GEMINI.md .claude/CLAUDE.md .claude/rules/a/b.md docs/a/b.md
            .github/copilot-instructions.md .github/instructions/a/b.instructions.md""".split()
        paths = [self.project / folder / name for folder in ("", "api", "api/in") for name in names]
        own = """mine.md .gemini/GEMINI.md .gemini/AGENTS.md .copilot/copilot-instructions.md
            .copilot/instructions/a/b.instructions.md .config/opencode/AGENTS.md""".split()
        paths += [self.home / name for name in own + IN_HOME]
        paths += [self.project / "TEAM.md", self.project / "above.md"]
        paths += [self.project / f"api/n{number}.md" for number in range(12)]
        imports = {"AGENTS.md": "@../above.md @n0.md", "CLAUDE.md": "@../above.md @n0.md"}
        imports.update({f"n{number}.md": f"@n{number + 1}.md" for number in range(12)})
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            more = imports.get(path.name, "") if path.parent.name == "api" else ""
            path.write_text(f"marker:{path.relative_to(self.root)}\n\n{more}\n")
        self.configure_files()
        host, start = hosts.named(self.host), self.project / "api"
        inner = start / "in/tides.py"
        inner.write_text("pass\n")
        given = dict.fromkeys(
            host.path_keys[:1] if self.host != OPENCODE else host.path_keys, str(inner)
        )
        read = (
            {"tool": host.read_tools[0], "input": given}
            if host.read_tools
            else {"shell": f"cat {inner}"}
        )
        first, later = self.ask("Hello", read, cwd=start).sent
        ours = "\n".join(
            line.text for line in lines_loaded(self.host, str(self.project), str(start))
        )
        self.assertEqual(*(set(re.findall(r"marker:[\w./-]+", text)) for text in (ours, first)))
        self.assertEqual("marker:project/api/in/" in later, host.loads_inner_instructions)


class ClaudeCode(EveryFile, RealHosts):
    host = CLAUDE


class Codex(EveryFile, RealHosts):
    host = CODEX

    def configure_files(self):
        config = self.home / ".codex/config.toml"
        config.write_text(f'project_doc_fallback_filenames = ["TEAM.md"]\n{config.read_text()}')
        (self.project / "AGENTS.md").unlink()


class Gemini(EveryFile, OtherHost):
    host = GEMINI

    def configure_files(self):
        self.configure_host(context={"fileName": ["AGENTS.md", "TEAM.md"]})


class Copilot(EveryFile, OtherHost):
    host = COPILOT

    def configure_files(self):
        (self.project / "CLAUDE.md").unlink()


class OpenCode(EveryFile, OtherHost):
    host = OPENCODE

    def configure_files(self):
        self.configure_host(instructions=["~/mine.md", "TEAM.md"])
        (self.project / "opencode.json").write_text('{"instructions": ["docs/**/*.md"]}')


class OpenCode2(OpenCode):
    pinned = "opencode2"
