from support import ROOT

from real_hosts.base import BOTH, CLAUDE, RealHosts

RULE = "Never run `git tag`, because releases are tagged in CI."


class Guards(RealHosts):
    def test_a_stopped_command_does_not_run_until_it_is_tried_again(self):
        self.install()
        self.ok("save", RULE)
        for host in BOTH:
            with self.subTest(host=host):
                ran = self.project / f"{host}.txt"
                call = {"shell": f"echo ran >> {ran.name}; git tag"}
                before, after = self.talk(host, "Hello", call).sent
                self.assertFalse(ran.exists())
                self.assertNotIn("muse-memory: a reminder", before)
                self.assertIn(RULE, after.partition("muse-memory: a reminder from")[2])
                self.talk(host, "Hello", call, call)
                self.assertEqual(ran.read_text(), "ran\n")

    def test_the_agent_cannot_approve_a_proposal_from_its_shell(self):
        self.install(CLAUDE)
        self.hold("Always deploy on Fridays")
        (waiting,) = self.proposals()
        self.add_script("muse-memory", f'PYTHONPATH="{ROOT}" exec python3 -B -m muse_memory "$@"')
        approve = f"muse-memory approve {waiting['id']}"
        self.add_script("tidy", approve)  # which no guard can see into
        _, stopped, refused = self.talk(CLAUDE, "Hello", {"shell": approve}, {"shell": "tidy"}).sent
        self.assertIn("Only the user can approve a proposal", stopped)
        self.assertIn("only the user can accept it", refused)
        self.assertEqual((self.topics(), len(self.proposals())), ([], 1))
        self.ok("approve", waiting["id"])
        self.assertEqual(len(self.topics()), 1)
