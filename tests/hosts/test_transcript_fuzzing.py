"""No row of a transcript, however damaged, raises an error or hides the row after it."""

import json

from support import FIXTURES, Sandbox
from support.mutations import mutations

from muse_memory import hosts
from muse_memory.hosts.transcript import LONGEST_ROW, read_rows

TRANSCRIPTS = {
    hosts.muse: "muse-payloads/session.jsonl",
    hosts.claude_code: "claude-code-payloads/transcript.jsonl",
    hosts.codex: "codex-payloads/transcript.jsonl",
}


class Fuzzing(Sandbox):
    def read(self, host, data):
        path = self.root / "transcript.jsonl"
        path.write_bytes(data)
        rows = list(read_rows(host, str(path), 0))
        self.assertEqual(rows[-1][1], len(data))
        return [message for messages, _ in rows for message in messages]

    def spoken(self, host):
        rows = (FIXTURES / TRANSCRIPTS[host]).read_bytes().splitlines()
        return [row for row in rows if any(text for _, text in host.messages(json.loads(row)))]

    def test_mutated_rows(self):
        for host in TRANSCRIPTS:
            rows = self.spoken(host)
            expected = self.read(host, rows[0] + b"\n")
            for row in mutations(rows, 700):
                messages = self.read(host, b"%b\n%b\n" % (row, rows[0]))
                self.assertEqual(messages[-len(expected) :], expected, row[:300])
                self.assertTrue(all(text.encode() for _, text in messages), row[:300])

    def test_a_row_that_is_too_long_or_too_deep_is_passed_over(self):
        for host in TRANSCRIPTS:
            row = self.spoken(host)[0] + b"\n"
            for bad in (b'{"a": "%b", ' % (b"x" * LONGEST_ROW) + row[1:], b"[" * 200_000 + row):
                self.assertEqual(self.read(host, bad + row), self.read(host, row))
