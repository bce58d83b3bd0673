from real_hosts.base import BOTH, RealHosts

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
                self.assertNotIn("muse-memory stopped", before)
                self.assertIn(RULE, after.partition("muse-memory stopped this call")[2])
                self.talk(host, "Hello", call, call)
                self.assertEqual(ran.read_text(), "ran\n")
