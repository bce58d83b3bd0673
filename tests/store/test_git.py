"""Less usual layouts and states of a repository."""

import shutil
from unittest import mock

from support import Sandbox

from muse_memory.store import git


class Layouts(Sandbox):
    def worktree_of(self, main):
        tree = self.root / f"{main.name}-tree"
        self.git("worktree", "add", "-b", "other", str(tree), cwd=main)
        return tree

    def assert_one_memory(self, first, second):
        self.ok("save", "Use uv", "--topic", "uv", cwd=first)
        self.ok("save", "Deploys go through staging", "--topic", "deploy", cwd=second)
        for place in (first, second):
            self.assertEqual(sorted(self.topics(cwd=place)), ["deploy.md", "uv.md"])

    def test_a_submodule_shares_memory_with_its_worktree(self):
        library = str(self.repository("library"))
        self.git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
        self.assert_one_memory(self.worktree_of(self.project / "lib"), self.project / "lib")

    def test_so_does_a_checkout_with_a_separate_git_directory_whichever_is_used_first(self):
        for name, order in (("a", 1), ("b", -1)):
            main = self.repository(name)
            self.git("init", f"--separate-git-dir={self.root / name}.git", cwd=main)
            self.assert_one_memory(*[main, self.worktree_of(main)][::order])

    def test_so_does_the_folder_around_a_bare_repository(self):
        top = self.root / "top"
        self.git("clone", "--bare", str(self.project), str(top / ".bare"))
        (top / ".git").write_text("gitdir: ./.bare\n")
        self.assert_one_memory(top, self.worktree_of(top))

    def test_notes_that_an_earlier_release_kept_for_a_worktree_alone_still_open(self):
        library = str(self.repository("library"))
        self.git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
        separate = self.repository("a")
        self.git("init", f"--separate-git-dir={self.root / 'a.git'}", cwd=separate)

        def earlier(checkout, *, is_linked):
            return checkout.common if is_linked else checkout.root

        for main in (self.project / "lib", separate):
            places = {"main": main, "tree": self.worktree_of(main)}
            with mock.patch.object(git.Checkout, "_main_root", earlier):
                for name, place in places.items():
                    self.ok("save", f"The {name} uses uv", "--topic", name, cwd=place)
            for name, place in places.items():
                self.assertIn(f"{name}.md", self.topics(cwd=place))


class Branches(Sandbox):
    def test_a_bisect_stays_on_its_branch(self):
        self.git("switch", "-c", "tides")
        for number in range(3):
            self.git("commit", "--allow-empty", "-m", str(number))
        self.git("bisect", "start", "HEAD", "HEAD~3")
        self.assertEqual(git.find_checkout(str(self.project)).branch(), "tides")

    def test_a_rename_is_followed_where_the_refs_are_in_a_table(self):
        if not self.is_in_a_table():  # an older git: hide the files that a table would replace
            (self.project / ".git/reftable").mkdir()
            read = git._read
            patch = mock.patch.object(
                git, "_read", lambda p, *a: b"" if "refs" in p else read(p, *a)
            )
            patch.start()
            self.addCleanup(patch.stop)
        self.git("switch", "-c", "first")
        for name in ("second", "third"):
            self.git("branch", "-m", name)
        checkout = git.find_checkout(str(self.project))
        self.assertEqual(checkout.earlier_names("third"), {"first", "second"})
        self.git("branch", "first")
        self.assertEqual(checkout.earlier_names("third"), {"second"})

    def is_in_a_table(self):
        shutil.rmtree(self.project / ".git")
        self.git("-c", "init.defaultRefFormat=reftable", "init")
        self.git("commit", "--allow-empty", "-m", "First")
        return (self.project / ".git/reftable").is_dir()

    def test_each_address_of_a_hosted_repository_is_one_origin(self):
        for origin, forms in {
            "github.com/a/b": "ssh://git@ssh.github.com:443/a/b.git",
            "dev.azure.com/org/app/_git/app": """git@ssh.dev.azure.com:v3/org/app/app
                https://org@dev.azure.com/org/App/_git/app https://dev.azure.com/org/_git/app
                https://org.visualstudio.com/DefaultCollection/app/_git/app
                org@vs-ssh.visualstudio.com:v3/org/app/app""",
        }.items():
            self.assertEqual(set(map(git.normalised_origin, forms.split())), {origin})
