"""No row of a transcript, however damaged, raises an error or hides the row after it."""

from support import Sandbox
from support.hosts import row
from support.mutations import mutations

from hosts.test_transcript import SAMPLES, outline
from muse_memory.hosts.transcript import LONGEST_ROW, read_events

LAST = ("UserPromptSubmit", "Carry on")


class Fuzzing(Sandbox):
    def read(self, host, data):
        path = self.root / "transcript.jsonl"
        data += row(host.name, "user", LAST[1])
        path.write_bytes(data)
        rows = list(read_events(host, str(path), 0))
        self.assertEqual(rows[-1][1], len(data))
        return outline(event for events, _ in rows for event in events)

    def test_mutated_rows(self):
        for host, path in SAMPLES.items():
            rows = path.read_bytes().splitlines()
            calls = b"\n".join(line for line in rows if b'"name"' in line)
            for damaged in mutations(rows, 700):
                events = self.read(host, b"%b\n%b\n" % (calls, damaged))
                self.assertEqual(events[-1], LAST, damaged[:300])
                "".join(text for _, text in events).encode()  # raises for a lone surrogate

    def test_a_row_that_is_too_long_or_too_deep_is_passed_over(self):
        for host in SAMPLES:
            good = row(host.name, "user", "Hello")
            for bad in (b'{"a": "%b", ' % (b"x" * LONGEST_ROW) + good[1:], b"[" * 200_000 + good):
                self.assertEqual(self.read(host, bad), [LAST])
