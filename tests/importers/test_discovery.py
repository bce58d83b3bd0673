import json
import os
import re

from support import needs

from importers.base import WithSources

MEMORY = {"memory/MEMORY.md": "- [Tug](tug.md)\n", "memory/tug.md": "The tug lies at four.\n"}


class Discovery(WithSources):
    def claude(self, name, *starts, notes=MEMORY):
        rows = ({"type": "user", "cwd": str(start)} for start in starts)
        sessions = {f"{n}.jsonl": f"{json.dumps(row)}\n" for n, row in enumerate(rows)}
        return self.put(self.home / ".claude/projects" / name, {**notes, **sessions}) / "memory"

    def found(self):
        return {source["path"]: source["label"] for source in self.ok("discover")["sources"]}

    def test_it_lists_each_tools_memory_and_changes_nothing(self):
        memory = self.claude("any-name", self.project)
        self.facts(auth="Passkeys")
        self.put(self.project, {"memory-bank/progress.md": "Half", ".serena/memories/a.md": "A"})
        self.ok("list")
        before = self.disk()
        self.assertEqual(
            self.found(),
            {
                str(memory): "Claude Code auto memory",
                str(self.project / ".muxd/memory.json"): "muxd facts",
                str(self.project / "memory-bank"): "Memory bank",
                str(self.project / ".serena/memories"): "Serena memories",
            },
        )
        self.assertEqual(self.disk(), before)
        for source in self.ok("discover")["sources"]:
            self.assertEqual(len(self.ok("import", source["id"])["imported"]), 1)
        self.assertEqual([s["imported"] for s in self.ok("discover")["sources"]], [1] * 4)

    def test_it_finds_the_memory_of_codex_and_of_gemini_cli(self):
        for name, start in (("ours", self.project / "src"), ("theirs", self.repository("other"))):
            self.put(self.home / ".gemini/tmp" / name, {**MEMORY, ".project_root": str(start)})
        notes = {"MEMORY.md": "# Tides\n\nGauges report in UTC.\n", "rollout_summaries/a.md": "A"}
        self.put(self.home / ".codex/memories", notes)
        self.put(self.home / ".codex/memories_v2", {"memory_summary.md": "v1\n\nBe brief.\n"})
        shared = "Codex memory, shared with other projects"
        self.assertEqual(
            self.found(),
            {
                str(self.home / ".gemini/tmp/ours/memory"): "Gemini CLI memory",
                str(self.home / ".codex/memories/MEMORY.md"): shared,
                str(self.home / ".codex/memories_v2/memory_summary.md"): shared,
            },
        )
        for source in self.ok("discover")["sources"]:
            self.assertEqual(len(self.ok("import", source["id"])["imported"]), 1)
        self.assertIn("UTC", self.tool("memory_recall", query="what do the gauges report in"))

    def test_transcripts_decide_and_a_folders_name_does_not(self):
        encoded = re.sub("[^A-Za-z0-9]", "-", str(self.project))
        memory = self.claude(encoded, self.repository("other"))
        self.assertEqual(self.found(), {})
        (memory.parent / "0.jsonl").unlink()
        self.assertEqual(self.found(), {})
        self.claude(f"{encoded}-src", self.project / "src", notes={})
        self.assertEqual(list(self.found()), [str(memory)])

    def test_the_users_memory_directory_counts_and_a_repositorys_does_not(self):
        mine, theirs = (
            self.put(self.home / name, MEMORY) / "memory" for name in ("mine", "theirs")
        )
        self.put(self.home, {".claude/settings.json": '{"autoMemoryDirectory": "~/mine/memory"}'})
        setting = json.dumps({"autoMemoryDirectory": str(theirs)})
        self.put(self.project, {".claude/settings.json": setting})
        self.assertEqual(list(self.found()), [str(mine)])
        self.put(self.project, {".claude/settings.local.json": setting})
        self.assertEqual(list(self.found()), [str(theirs)])
        self.git("add", "-f", ".claude")
        self.assertEqual(list(self.found()), [str(mine)])

    @needs(os.name != "nt", "needs symbolic links")
    def test_a_repositorys_links_lead_nowhere(self):
        self.put(self.vault, {"diary.md": "Private\n"})
        (self.project / "memory-bank").symlink_to(self.vault)
        serena = self.put(self.project / ".serena/memories", {"a.md": "A\n"})
        (serena / "diary.md").symlink_to(self.vault / "diary.md")
        self.assertEqual(list(self.found()), [str(serena)])
        self.assertEqual(self.take(path=serena)["imported"], ["a.md"])

    def test_an_agent_imports_by_id_and_never_by_path(self):
        self.assertEqual(self.tool("memory_list", show="sources"), "(no sources)")
        memory = self.claude("any-name", self.project)
        source = re.search(r"\| ([0-9a-f]{8}) \|", self.tool("memory_list", show="sources"))[1]
        refusal = self.tool("memory_manage", action="import", ref=str(memory))
        self.assertRegex(refusal, '^error: no source has the id .*show="sources"')
        self.assertIn(
            "tug.md", self.tool("memory_manage", action="import", ref=source, dry_run=True)
        )
        self.assertEqual(self.topics(), [])
        self.tool("memory_manage", action="import", ref=source)
        self.assertIn("(from claude)", self.tool("memory_recall", query="where does the tug lie"))
        self.tool("memory_manage", action="undo")
        self.assertEqual(self.topics(), [])
