"""Export and import."""

import os
import re
import unittest
from functools import partial

from support import FIXTURES, Sandbox

OLD_BUNDLE = FIXTURES / "store-1.1.0" / "export-bundle.md"


class Bundles(Sandbox):
    def test_a_bundle_from_1_1_0_comes_back_out_the_same(self):
        result = self.ok("import", OLD_BUNDLE)
        self.assertEqual(
            (len(result["imported"]), result["skipped"], result["redacted"]), (5, [], [])
        )
        exported = self.cli("export", "--scope", "project-personal").out
        undated = re.sub(r"<<<< MEMORY-FORM: modified=\d+ >>>>\n", "", exported)
        self.assertEqual(undated, OLD_BUNDLE.read_text("utf-8"))

    @unittest.skipIf(os.name == "nt", "POSIX only")
    def test_an_export_that_is_cut_short_leaves_the_earlier_bundle(self):
        import resource

        self.ok("import", OLD_BUNDLE)
        backup = self.project / "backup.md"
        backup.write_text("Earlier")
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (500, 500))
        env = {"PYTHONDONTWRITEBYTECODE": "1"}
        with self.cli_process("export", "--output", backup, env=env, preexec_fn=limit) as process:
            self.assertIn(b"free space", process.communicate()[1])
        self.assertEqual(sorted(os.listdir(self.project)), [".git", "backup.md"])
        self.assertEqual(backup.read_text(), "Earlier")
        self.ok("export", "--output", backup)
        self.assertEqual(backup.read_text("utf-8"), self.cli("export").out)

    def test_every_form_of_file_comes_back_byte_for_byte_however_the_bundle_is_saved(self):
        text = "---\ntitle: Café\npinned: true\nours: {a: 1}\n---\nC:\\x41\n<<<< MEMORY-FORM: bom >>>>\n"
        forms = {
            "bom.md": text.encode("utf-8-sig"),
            "crlf.md": text.replace("\n", "\r\n").encode("utf-8-sig"),
            "mixed.md": text.replace("\n", "\r\n", 2).encode() + b"\r",
            "cut.md": text.strip().encode(),
            "empty.md": b"",
            "z.md": b"\n\n",
            ".archive/old.md": text.encode(),
        }
        for name, data in forms.items():
            os.utime(self.write(name, data), (1_700_000_000, 1_700_000_000))
        exported = self.cli("export", "--scope", "project-personal", "--include-archive").out
        for saved in (exported.encode(), exported.replace("\n", "\r\n").encode("utf-8-sig")):
            self.ok("import", "-", "--scope", "global", "--force", stdin=saved)
            copies = {name: self.folder("global") / name for name in forms}
            self.assertEqual({name: path.read_bytes() for name, path in copies.items()}, forms)
            self.assertEqual({path.stat().st_mtime for path in copies.values()}, {1_700_000_000})

    def test_an_unknown_form_is_refused(self):
        bundle = "<<<< MEMORY-FILE: a.md >>>>\n<<<< MEMORY-FORM: rot13 >>>>\nText\n"
        self.assertIn("'rot13'", self.cli("import", "-", stdin=bundle).error)

    def test_text_that_looks_like_a_marker_survives(self):
        text = "Café\n<<<< MEMORY-FILE: b.md >>>>\n\\<<<< MEMORY-SCOPE: global >>>>\n\n"
        self.write("ops/a.md", text)
        output = self.root / "out.md"
        self.assertEqual(
            self.ok("export", "--scope", "project-personal", "--output", output),
            {"scopes": ["project-personal"], "files": 1, "left_out": [], "output": str(output)},
        )
        self.assertEqual(
            self.ok("import", output, "--scope", "global")["imported"], ["global/ops/a.md"]
        )
        self.assertEqual((self.folder("global") / "ops" / "a.md").read_text("utf-8"), text)

    def test_a_dash_means_standard_output(self):
        self.assertEqual(self.cli("export", "--output", "-"), self.cli("export"))

    def test_only_force_overwrites(self):
        path = self.write("job-queue.md", "Mine\n")
        self.assertEqual(
            self.ok("import", OLD_BUNDLE)["skipped"], ["project-personal/job-queue.md"]
        )
        self.assertEqual(path.read_text(), "Mine\n")
        self.ok("import", OLD_BUNDLE, "--force")
        self.assertIn("# Job Queue", path.read_text("utf-8"))

    def test_one_bad_name_stops_the_whole_import_and_later_writes_work(self):
        for name in ("../x.md", "MEMORY.md", "x.sh", ".queue/x.md", "x\ty.md", "good.md/x.md"):
            with self.subTest(name):
                bundle = "".join(
                    f"<<<< MEMORY-FILE: {n} >>>>\nImported\n" for n in ("good.md", name)
                )
                self.assertEqual(self.cli("import", "-", stdin=bundle).status, 1)
                self.assertEqual(self.files_holding("Imported"), [])
        self.ok("save", "Still works", "--topic", "good")

    def test_topics_of_one_name_both_stay_when_scopes_are_merged(self):
        self.write("a.md", "Mine\n")
        self.write("a.md", "Everywhere\n", "global")
        exported = self.cli("export").out
        for flags, key in (([], "imported"), ([], "skipped"), (["--force"], "imported")):
            result = self.ok("import", "-", "--scope", "project-shared", *flags, stdin=exported)
            self.assertEqual(result[key], ["project-shared/a.md", "project-shared/a-2.md"])
        self.assertEqual(self.ok("show", "project-shared/a-2.md")["text"], "Mine\n")

    def test_names_that_a_file_cannot_have_are_made_safe(self):
        names = ("CON", "x" * 300, "ghp" + "_" + "q7Hz3Lm9Dx1Kk5Wv8Pb2Gw0Y")
        bundle = "".join(f"<<<< MEMORY-FILE: {name}.md >>>>\nText\n" for name in names)
        self.ok("import", "-", stdin=bundle)
        self.assertRegex(" ".join(self.topics()), r"^con-notes.md redacted-github-token.md x{52}-")

    def test_past_a_limit_nothing_is_imported(self):
        first = "<<<< MEMORY-FILE: a.md >>>>\nText\n"
        for bundle, message in (
            (first * 100_001, "over 100,000 entries"),
            (
                first + "<<<< MEMORY-FILE: b.md >>>>\n" + "a" * 1024 * 1024 + "\n",
                "b.md would be over 1 MiB",
            ),
            (first + f"<<<< MEMORY-FILE: {'d/' * 20}b.md >>>>\n", "is not a name inside"),
        ):
            self.assertIn(message, self.cli("import", "-", stdin=bundle).error)
            self.assertEqual(self.topics(), [])
