"""Export and import."""

from support import FIXTURES, Sandbox

OLD_BUNDLE = FIXTURES / "store-1.1.0" / "export-bundle.md"


class Bundles(Sandbox):
    def test_a_bundle_from_1_1_0_comes_back_out_the_same(self):
        result = self.ok("import", OLD_BUNDLE)
        self.assertEqual(
            (len(result["imported"]), result["skipped"], result["redacted"]), (5, [], [])
        )
        self.assertEqual(
            self.cli("export", "--scope", "project-personal").out, OLD_BUNDLE.read_text("utf-8")
        )

    def test_text_that_looks_like_a_marker_survives(self):
        text = "Café\n<<<< MEMORY-FILE: b.md >>>>\n\\<<<< MEMORY-SCOPE: global >>>>\n\n"
        self.write("ops/a.md", text)
        output = self.root / "out.md"
        self.assertEqual(
            self.ok("export", "--scope", "project-personal", "--output", output),
            {"scopes": ["project-personal"], "files": 1, "output": str(output)},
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
