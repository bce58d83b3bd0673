import unittest

import support  # noqa: F401

from muse_memory.extract.failures import failure_in


def failure(command, output):
    return failure_in(command, output, failed=True)


class Signatures(unittest.TestCase):
    def test_an_error_is_known_again_in_another_shell_test_or_hour(self):
        for outputs in (
            ("bash: line 1: uv: command not found", "zsh: command not found: uv"),
            ("sh: 1: uv: not found", "(eval):1: command not found: uv"),
            ("KeyError: 'DB_URL'", "FAILED tests/a.py::test_b - KeyError: 'DB_URL'"),
            ("2031-01-02T10:00:00Z ERROR db is locked", "[Tue Dec 26 11:22] ERROR db is locked"),
        ):
            self.assertEqual(
                len({failure("uv sync", output).signature for output in outputs}), 1, outputs
            )
        self.assertNotEqual(*(failure("sync", f"Error: HTTP {n}").signature for n in (401, 403)))
        self.assertNotEqual(*(failure(f"make {job}", "").signature for job in ("docs", "test")))

    def test_an_error_is_known_again_whatever_its_paths_and_numbers(self):
        one, again, other = (
            failure("make", f"building\nerror: cannot open {what}\n").signature
            for what in (
                "/tmp/a1/db.lock (pid 12)",
                "/var/b/db.lock (pid 977)",
                "/tmp/key (pid 12)",
            )
        )
        self.assertEqual((one == again, one == other), (True, False))


class HiddenFailures(unittest.TestCase):
    def test_a_tool_that_prints_its_usage_and_exits_0_has_failed(self):
        usage = "Usage: shipit [options] <target>\n  -n  dry run"
        self.assertEqual(failure_in("shipit --prod", usage, failed=False).lines, [usage[:32]])
        for asked in ("shipit --help", "shipit -h", "cat docs/cli.txt"):
            self.assertIsNone(failure_in(asked, usage, failed=False))

    def test_a_network_fault_is_no_failure_to_learn_from(self):
        self.assertIsNone(failure_in("git pull", "fatal: Could not resolve host: x", failed=True))
