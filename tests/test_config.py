"""Defaults, then the user's file, then the little that a repository may change."""

import json
import os
import unittest

from support import ROOT, Sandbox


class Settings(Sandbox):
    def repository_sets(self, **values):
        path = self.project / ".muse" / "memory.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(values))
        return path

    def assert_effective(self, **expected):
        effective = self.ok("config")["effective"]
        self.assertEqual({key: effective[key] for key in expected}, expected)

    def test_the_sample_file_holds_every_key_with_its_default(self):
        sample = json.loads((ROOT / "config" / "memory.json").read_text("utf-8"))
        settings = {key: value for key, value in sample.items() if not key.startswith("$")}
        self.assertEqual(settings, self.ok("config")["effective"])

    def test_a_repository_overrides_the_users_budgets(self):
        self.configure(recall_top_k=7, recall_max_chars=900)
        self.repository_sets(recall_top_k=2)
        self.assert_effective(recall_top_k=2, recall_max_chars=900, stale_days=90)

    def test_invalid_values_are_skipped_and_named(self):
        bad = {"recall_top_k": 21, "stale_days": True, "max_pending": 1.5, "scopes": []}
        bad.update(default_scope=["global"], min_score="nan", auto_cleanup="maybe", typo=1)
        defaults = self.ok("config")["effective"]
        self.configure(**bad, **{"$comment": "mine"})
        result = self.ok("config")
        self.assertEqual(result["effective"], defaults)
        self.assertEqual([problem.split("'")[1] for problem in result["problems"]], list(bad))

    def test_a_broken_file_is_reported_and_left_alone(self):
        path = self.repository_sets()
        for text, cause in (
            ("\n\n{oops", "line 3"),
            ("// Mine\n{}", "no comments"),
            ("[]", "one JSON object"),
            ("{" + " " * 300_000 + "}", "over 256 KiB"),
        ):
            path.write_text(text)
            (problem,) = self.ok("config")["problems"]
            self.assertIn(f"{path} is ignored", problem)
            self.assertIn(cause, problem)
            self.assertEqual(path.read_text(), text)

    @unittest.skipIf(os.name == "nt", "POSIX only")
    def test_a_pipe_in_place_of_the_file_is_not_waited_for(self):
        path = self.repository_sets()
        path.unlink()
        os.mkfifo(path)
        with self.cli_process("config") as process:
            try:
                self.assertIn(b"ordinary file", process.communicate(timeout=60)[0])
            finally:
                process.kill()

    def test_a_file_saved_as_utf_16_is_read(self):
        self.repository_sets().write_text('{"recall_top_k": "3"}', "utf-8-sig")
        self.assert_effective(recall_top_k=3)

    def test_a_repository_may_switch_things_off(self):
        wanted = {"capture_enabled": False, "scopes": ["global"], "capture_min_importance": 4}
        self.repository_sets(**wanted)
        self.assert_effective(**wanted)

    def test_a_repository_cannot_switch_things_on_or_steer_sweeps_and_saves(self):
        self.configure(capture_enabled=False, scopes=["project-personal"])
        before = self.ok("config")["effective"]
        self.repository_sets(
            capture_enabled=True,
            scopes=["project-personal", "project-shared"],
            default_scope="project-shared",
            capture_auto_file_importance=1,
            max_files_per_scope=1,
            stale_days=1,
            merge_threshold=0,
        )
        self.assertEqual(self.ok("config")["effective"], before)

    def test_scopes_and_default_scope_take_effect(self):
        self.write("hidden.md", "Text\n")
        self.configure(scopes=["global"], default_scope="global")
        self.assertEqual(self.ok("save", "Be brief", "--topic", "a")["file"], "global/a.md")
        self.assertEqual(self.topics(), ["a.md"])

    def test_the_users_file_is_found_when_muse_hides_xdg_config_home(self):
        self.configure(recall_top_k=9)
        os.environ["XDG_CONFIG_HOME"] = str((self.home / ".config").rename(self.root / "xdg"))
        self.assert_effective(recall_top_k=9)
        del os.environ["XDG_CONFIG_HOME"]
        os.environ["MUSE_PLUGIN_ID"] = "muse-memory"
        self.assert_effective(recall_top_k=9)
