"""Which instruction files each host loads, and how they are split."""

import json
import os
import unittest

from support import Sandbox

from muse_memory import hosts
from muse_memory.hosts.instructions import LARGEST_FILE, lines_loaded

DOCUMENT = """\
---
paths: src
---
# Style

Use **short** [names](docs/names.md)
for `__init__` and snake_case_words.

Never do these:
- Force-push
- In tests:
  1. Sleep,
     or poll
- [ ] Match *.py or *.md

```sh
- rm -rf build
```
<!-- - Hidden
-->
Tools
-----
> Prefer _uv_.
"""


class Instructions(Sandbox):
    def put(self, folder, name, text=None):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name if text is None else text)

    def loaded(self, host, start=""):
        lines = lines_loaded(host, str(self.project), str(self.project / start))
        return sorted(line.text for line in lines)

    def test_a_file_is_split_into_bullets_and_paragraphs(self):
        self.put(self.project, "AGENTS.md", DOCUMENT)
        lines = lines_loaded("codex", str(self.project), str(self.project))
        self.assertEqual({line.path for line in lines}, {str(self.project / "AGENTS.md")})
        self.assertEqual(
            [(line.number, line.text, line.heading) for line in lines],
            [
                (6, "Use short names for `__init__` and snake_case_words.", "Style"),
                (9, "Never do these:", "Style"),
                (10, "Force-push", "Never do these:"),
                (11, "In tests:", "Never do these:"),
                (12, "Sleep, or poll", "In tests:"),
                (14, "Match *.py or *.md", "Never do these:"),
                (23, "Prefer uv.", "Tools"),
            ],
        )

    def test_each_host_loads_its_own_files(self):
        claude = [".claude/CLAUDE.md", ".claude/rules/a/b.md", "CLAUDE.local.md", "CLAUDE.md"]
        override, inner = "api/AGENTS.override.md", "api/AGENTS.md"
        for name in (*claude, "AGENTS.md", override, inner, "web/AGENTS.md"):
            self.put(self.project, name)
        for name in (".claude/CLAUDE.md", ".codex/AGENTS.md"):
            self.put(self.home, name, f"own {name}")
        self.assertEqual(self.loaded("claude-code", "api"), [*claude, "own .claude/CLAUDE.md"])
        self.assertEqual(
            self.loaded("codex", "api"), ["AGENTS.md", override, "own .codex/AGENTS.md"]
        )
        self.assertEqual(self.loaded("muse", "api"), ["AGENTS.md", inner, "own .claude/CLAUDE.md"])
        self.assertEqual(self.loaded(""), sorted([*claude, "AGENTS.md"]))

    def test_muse_falls_back_on_another_hosts_personal_rules_unless_told_not_to(self):
        for name in (".codex/AGENTS.md", ".claude/CLAUDE.md"):
            self.put(self.home, name)
            self.assertEqual(self.loaded("muse"), [name])
        off = {"context": {"foreign_personal_rules": False}}
        self.put(self.home, ".config/muse/settings.json", json.dumps(off))
        self.assertEqual(self.loaded("muse"), [])

    def test_claude_code_looks_above_the_checkout_but_not_into_its_worktrees_owner(self):
        self.put(self.root, "CLAUDE.md")
        self.put(self.project, "CLAUDE.md")
        for root in (self.project, self.project / ".claude/worktrees/login"):
            found = hosts.named("claude-code").user_instructions([str(root)])
            self.assertEqual(found[1:], [str(self.root / "CLAUDE.md")])

    def test_settings_name_more_files_but_a_repositorys_none_outside_it(self):
        for name in ("TEAM.md", "docs/a/b.md", "node_modules/a/b.md"):
            self.put(self.project, name)
        self.put(self.home, "mine.md")
        mine = (self.home / "mine.md").as_posix()
        for host, file, text, expected in (
            ("gemini", ".gemini/settings.json", '// ours\n{"context": {"fileName": [%s]}}', []),
            ("opencode", "opencode.jsonc", '{"instructions": [%s, "**/b.md",]}', ["docs/a/b.md"]),
            ("codex", ".codex/config.toml", "project_doc_fallback_filenames = [\n%s]", []),
        ):
            self.put(self.project, file, text % f'"TEAM.md", "{mine}", "~/mine.md", 7, "\\u0000"')
            self.assertEqual(self.loaded(host), ["TEAM.md", *expected], host)
            self.assertEqual(hosts.named(host).user_instructions([str(self.project)]), [])

    def test_only_claude_code_stops_at_an_import_from_above_the_start(self):
        self.put(self.project, "rules.md")
        for host, name in (("gemini", "GEMINI"), ("copilot", "AGENTS"), ("claude-code", "CLAUDE")):
            self.put(self.project, f"api/{name}.md", "@../rules.md")
            self.assertEqual("rules.md" in self.loaded(host, "api"), host != "claude-code")

    def test_imports_are_followed_only_where_the_host_does(self):
        self.put(self.project, "CLAUDE.md", "See @docs/a.md, not `@b.md`.")
        self.put(self.project, "docs/a.md", "Use tabs @../CLAUDE.md")
        self.put(self.project, "b.md")
        self.assertEqual(self.loaded("claude-code")[1:], ["Use tabs @../CLAUDE.md"])
        self.assertEqual(len(self.loaded("muse")), 1)

    def test_only_the_users_own_file_may_import_from_outside_the_checkout(self):
        self.put(self.home, "notes.md")
        self.put(self.project, "CLAUDE.md", f"@~/notes.md @{self.home}/notes.md")
        self.assertNotIn("notes.md", self.loaded("claude-code"))
        self.put(self.home, ".claude/CLAUDE.md", "@~/notes.md")
        self.assertIn("notes.md", self.loaded("claude-code"))

    @unittest.skipIf(os.name == "nt", "symbolic links need a privilege")
    def test_a_link_does_not_lead_out_of_the_checkout(self):
        self.put(self.home, "notes.md")
        (self.project / "AGENTS.md").symlink_to(self.home / "notes.md")
        self.assertEqual(self.loaded(""), [])

    def test_a_huge_file_is_read_in_part(self):
        self.put(self.project, "AGENTS.md", "- Use tabs here\n" * LARGEST_FILE)
        self.assertEqual(len(self.loaded("codex")), LARGEST_FILE // 16)
