from muse_memory.hosts import named
from muse_memory.hosts.transcript import paths, read_events
from real_hosts.base import BOTH, RealHosts


class Transcripts(RealHosts):
    def test_a_session_reads_back_as_its_events(self):
        self.install()
        for host in BOTH:
            calls = ({"shell": "echo no; exit 3"}, {"shell": "echo yes"}, {"mcp": "memory_stats"})
            self.talk(host, "Check the build", *calls)
            (path,) = paths(named(host))
            events = [event for found, _ in read_events(named(host), path, 0) for event in found]
            self.assertEqual(
                [
                    (e.name, e.prompt or e.reply or e.tool.command or e.tool.memory_tool)
                    for e in events
                ],
                [
                    ("UserPromptSubmit", "Check the build"),
                    ("PostToolUseFailure", "echo no; exit 3"),
                    ("PostToolUse", "echo yes"),
                    ("PostToolUse", "memory_stats"),
                    ("Stop", "Done."),
                ],
                host,
            )
