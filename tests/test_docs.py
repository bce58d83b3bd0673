import os
import re
import runpy
import shlex
import subprocess
import sys
import unittest

from support import ROOT, Sandbox

from muse_memory.config import KEYS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MOST_WORDS = 9500


def read(name):
    return (ROOT / name).read_text("utf-8")


class Docs(unittest.TestCase):
    def test_the_reference_is_what_the_code_generates(self):
        script = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
        self.assertEqual(set(script["MEANINGS"]), set(KEYS))
        stale = read("docs/reference.md") != script["reference"]()
        self.assertFalse(stale, "run: python3 docs/make_reference.py")

    def test_the_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"](docs/{page.name}) |", read("README.md"))

    def test_the_written_pages_stay_short(self):
        written = " ".join(read(page) for page in PAGES if page.name != "reference.md")
        words = [word for word in written.split() if re.search(r"\w", word)]  # not a table's bars
        self.assertLessEqual(len(words), MOST_WORDS)

    def test_links_lead_to_a_file_and_a_heading(self):
        for page in (*PAGES, ROOT / "CHANGELOG.md"):
            for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", read(page)):
                with self.subTest(page=page.name, link=link):
                    name, _, anchor = link.partition("#")
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"(?m)^#+ (.*)", read(target).lower())
                        anchors = [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
                        self.assertIn(anchor, anchors)

    def test_the_architecture_names_paths_that_exist(self):
        paths = re.findall(r"`([\w.-]+/[\w./-]*)`", read("docs/architecture.md"))
        self.assertIn("muse_memory/store/topic.py", paths)
        self.assertEqual([path for path in paths if not (ROOT / path).exists()], [])


class Benchmarks(unittest.TestCase):
    def test_those_that_the_figures_name_explain_their_usage(self):
        scripts = set(re.findall(r"benchmarks/\w+\.py", read("docs/figures.md")))
        self.assertIn("benchmarks/hooks.py", scripts)
        for script in scripts:
            for argument, status in (("--help", 0), ("no-such-thing", 2)):
                with self.subTest(script=script, argument=argument):
                    command = [sys.executable, "-B", str(ROOT / script), argument]
                    done = subprocess.run(command, capture_output=True, text=True)
                    self.assertEqual(done.returncode, status)
                    self.assertRegex(done.stdout + done.stderr, r"\Ausage: ")

    @unittest.skipIf(os.name == "nt", "it measures with wait4")
    def test_the_one_for_a_long_history_runs_at_a_small_size(self):
        script = [sys.executable, "-B", str(ROOT / "benchmarks/sessions.py")]
        out = subprocess.check_output(
            [*script, "--megabytes=1", "--turns=50", "--runs=1"], text=True
        )
        self.assertIn("a second run", out)
        self.assertIn(int(re.findall(r"(\d+) characters", out)[-1]), range(8000, 12_500))


class Usage(Sandbox):
    def test_its_commands_work_in_the_order_given(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.project)
        lines = re.findall(r"(?m)^muse-memory (.*)", read("docs/usage.md"))
        self.assertGreater(len(lines), 10)
        for line in lines:
            result = self.cli(*shlex.split(line, comments=True))
            finds_no_host = line.startswith("doctor") and "PROBLEM" in result.out
            self.assertEqual(result.status, 1 if finds_no_host else 0, (line, result))

    def test_its_sample_prompts_are_filed_as_it_says(self):
        section = read("docs/usage.md").partition("## Teach it")[2]
        for prompt in re.findall(r"(?m)^\| ([^|]+) \| Filed", section):
            self.turn(prompt)
        self.assertEqual(
            sorted((topic["scope"], topic["kind"]) for topic in self.ok("list")),
            [("global", "rule"), ("project-personal", "decision"), ("project-personal", "rule")],
        )
