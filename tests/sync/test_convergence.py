"""Three machines do things in a seeded random order, and must end with one memory.

For more seeds than the suite has time for: MUSE_MEMORY_TESTS_SEEDS=40.
"""

import random
import re

from support import OUTER_ENV
from support.machines import Machines

SEEDS = int(OUTER_ENV.get("MUSE_MEMORY_TESTS_SEEDS", 1))
STEPS = 60
SCOPES = ("global", "project-personal")
ODDS = {"save": 6, "edit": 4, "forget": 1, "archive": 1, "toggle": 3, "sync": 5}


def marks_in(data):
    """Each statement has a word of its own. Titles repeat them, so only bullets count."""
    return set(re.findall(r"(?m)^- .*\b(mark\d+)", data.decode()))


class Story:
    """What was said, and what someone who could see it then took back."""

    def __init__(self, seed, machines):
        self.random, self.machines = random.Random(seed), machines
        self.said, self.reworded, self.forgotten, self.archived = set(), set(), set(), set()
        self.offline = set()

    def step(self):
        verb = self.random.choices(list(ODDS), list(ODDS.values()))[0]
        getattr(self, verb)(self.random.choice(self.machines), self.random.choice(SCOPES))

    def new_statement(self):
        mark = f"mark{len(self.said)}"
        self.said.add(mark)
        return f"The queue is called {mark}"

    def live_topic(self, machine, scope):
        live = {name: data for name, data in machine.files(scope).items() if name[0] != "."}
        name = self.random.choice(sorted(live)) if live else ""
        return name, marks_in(live.get(name, b""))

    def save(self, machine, scope):
        topic = self.random.choice(["queues", "ops/deploy", "style"])
        machine.ok("save", self.new_statement(), "--topic", topic, "--scope", scope)

    def edit(self, machine, scope):
        name, marks = self.live_topic(machine, scope)
        if marks:
            mark, path = self.random.choice(sorted(marks)), machine.folders[scope] / name
            self.reworded.add(mark)
            text = re.sub(rf"(?m)^- .*\b{mark}$", f"- {self.new_statement()}", path.read_text())
            path.write_text(text)

    def put_away(self, verb, machine, scope):
        name, marks = self.live_topic(machine, scope)
        if name:
            machine.ok(verb, f"{scope}/{name}")
        return marks

    def forget(self, machine, scope):
        self.forgotten |= self.put_away("forget", machine, scope)

    def archive(self, machine, scope):
        self.archived |= self.put_away("archive", machine, scope)

    def toggle(self, machine, _):
        (machine.go_online if machine in self.offline else machine.go_offline)()
        self.offline ^= {machine}

    def sync(self, machine, _):
        result = machine.cli("sync")
        machine.test.assertEqual(result.status, int(machine in self.offline), result)


class Interleavings(Machines):
    def converge(self, seed):
        machines = [self.machine(name) for name in "abc"]
        story = Story(seed, machines)
        for _ in range(STEPS):
            story.step()
        for machine in machines:
            machine.go_online()
        self.settle(*machines)
        files = [item for scope in SCOPES for item in machines[0].files(scope).items()]
        kept = {mark for _, data in files for mark in marks_in(data)}
        live = {mark for name, data in files if name[0] != "." for mark in marks_in(data)}
        untouched = story.said - story.reworded - story.forgotten
        self.assertGreater(len(story.said), 10)
        self.assertEqual(untouched - kept, set(), "lost")
        self.assertEqual(untouched - story.archived - live, set(), "archived by nobody")
        self.assertEqual(live & (story.forgotten | story.archived), set(), "came back")
        self.assertEqual([name for name, data in files if b"<<<<" in data], [])
        for machine in machines:
            self.assertFalse((machine.state / "diagnostics.log").exists())


class AtTheSameMoment(Machines):
    def test_machines_that_push_together_all_get_through(self):
        machines = [self.machine(name) for name in "abc"]
        machines[0].ok("save", "Here is mark9", "--topic", "log")
        self.settle(*machines)
        saves = [
            self.cli_process("save", f"Here is mark{n}", "--topic", "log", cwd=m.project, env=m.env)
            for n, m in enumerate([*machines, machines[0]])
        ]
        for save in saves:
            save.communicate()
        self.settle(*machines)
        files = machines[0].files()
        self.assertEqual(list(files), ["log.md"])
        self.assertEqual(marks_in(files["log.md"]), {f"mark{n}" for n in (0, 1, 2, 3, 9)})


def _over_a_path(seed):
    return lambda self: self.converge(seed)


def _over_a_daemon(seed):
    def test(self):
        self.serve_remote()
        self.converge(seed)

    return test


for _seed in range(SEEDS):
    setattr(Interleavings, f"test_seed_{_seed}_converges_over_a_path", _over_a_path(_seed))
for _seed in range(1000, 1000 + SEEDS):
    setattr(Interleavings, f"test_seed_{_seed}_converges_over_git_daemon", _over_a_daemon(_seed))
