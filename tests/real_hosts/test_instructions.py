import re

from muse_memory.hosts.instructions import lines_loaded
from real_hosts.base import BOTH, RealHosts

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
