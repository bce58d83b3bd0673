"""What a checkout says about itself. Only `ask` and `staged` start a process; hooks seldom do."""

from __future__ import annotations

import os

from muse_memory.errors import UserError
from muse_memory.record import parse_json
from muse_memory.store import files, locations

DETACHED = "detached in "  # no branch's name has a space
_REFTABLE = ".invalid"  # what HEAD names where the refs are in a binary table
_HEX = "0123456789abcdef"
_SSH_HOSTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}
# Whatever the user has set, git answers in the same form.
_SETTINGS = (
    *("core.fsmonitor=false", "submodule.recurse=false", "i18n.logOutputEncoding=UTF-8"),
    *("color.ui=false", "color.grep=false", "color.diff=false", "grep.fullName=false"),
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from subprocess import CompletedProcess


class Checkout:
    """A working tree, its own git directory, and the one that it shares with other worktrees."""

    def __init__(self, root: str, git_directory: str) -> None:
        self.root = root
        self.git_directory = git_directory
        common = _first_line(os.path.join(git_directory, "commondir"))
        self.common = os.path.realpath(os.path.join(git_directory, common))
        is_plain = git_directory == os.path.join(root, ".git")
        self.main_root = root if is_plain else self._main_root(is_linked=bool(common))

    def _main_root(self, *, is_linked: bool) -> str:
        """The same folder for every working tree of a repository."""
        parent, name = os.path.split(self.common)
        if name == ".git":
            return parent if is_linked else self.root
        if self._setting("bare") == "true":
            return self.common
        # Memory that a worktree has kept under the git directory stays in use.
        if _is_known(self.common) and (is_linked or not _is_known(self.root)):
            return self.common
        if not is_linked:
            return self.root
        if tree := self._setting("worktree"):  # a submodule's
            return os.path.realpath(os.path.join(self.common, tree))
        # After --separate-git-dir, git does not know the main checkout. We may have seen it.
        mains = (root for root in _known_roots() if _pointed_to(root) == self.common)
        return next(mains, self.common)

    def _setting(self, key: str) -> str:
        names = ("config.worktree", "config")
        config = b"".join(_read(os.path.join(self.common, name)) for name in names)
        pairs = (line.partition("=") for line in os.fsdecode(config).split("\n"))
        return (
            next((value for name, _, value in pairs if name.strip() == key), "").strip().strip('"')
        )

    def branch(self) -> str:
        """The current branch, even during a rebase or bisect. A detached HEAD goes by its folder."""
        name = self._own("HEAD").partition("refs/heads/")[2]
        if name == _REFTABLE:
            name = ask(self.root, "branch", "--show-current") or ""
        heads = (self._own(rebase, "head-name") for rebase in ("rebase-merge", "rebase-apply"))
        name = name or "".join(head.partition("refs/heads/")[2] for head in heads)
        if not name and (bisected := self._own("BISECT_START")):  # a branch, or else a commit
            name = bisected if len(bisected) < 40 or bisected.strip(_HEX) else ""
        return name or DETACHED + os.path.basename(self.root)

    def earlier_names(self, branch: str) -> set[str]:
        """What `git branch -m` has renamed to this, unless the name is in use again."""
        ref, is_table = f"refs/heads/{branch}", os.path.isdir(os.path.join(self.common, "reftable"))
        if is_table:
            log = ask(self.root, "log", "--walk-reflogs", "--format=%x09%gs", ref, "--") or ""
        else:
            log = os.fsdecode(_read(os.path.join(self.common, "logs", ref)))
        renames = f"\t{log}".split("\tBranch: renamed refs/heads/")[1:]

        def is_in_use(ref: str) -> object:
            return ask(self.root, "show-ref", ref) if is_table else self._commit_of(ref)

        names = {rename.partition(" ")[0] for rename in renames}
        return {name for name in names if not is_in_use(f"refs/heads/{name}")}

    def has_remote(self) -> bool:
        return b'[remote "' in _read(os.path.join(self.common, "config"))

    def head(self) -> str:
        """The commit that is checked out; empty before the first."""
        commit = self._own("HEAD")
        ref = commit.partition("ref: ")[2]
        if ref == f"refs/heads/{_REFTABLE}":
            commit = ask(self.root, "rev-parse", "--verify", "HEAD") or ""
        elif ref:
            commit = self._commit_of(ref)
        return "" if commit.strip(_HEX) else commit

    def _own(self, *name: str) -> str:
        return _first_line(os.path.join(self.git_directory, *name))

    def _commit_of(self, ref: str) -> str:
        return _first_line(os.path.join(self.common, ref)) or self._packed(ref)

    def _packed(self, ref: str) -> str:
        refs = _read(os.path.join(self.common, "packed-refs"))
        before, found, _ = refs.partition(os.fsencode(f" {ref}\n"))
        return os.fsdecode(before.rpartition(b"\n")[2]) if found else ""


def find_checkout(directory: str) -> Checkout | None:
    """A repository at the home directory keeps dotfiles, and the other folders are not part of it."""
    checkout = _nearest_checkout(directory)
    if checkout and directory != checkout.root:
        is_dotfile = directory[len(checkout.root) :].lstrip(os.sep).startswith(".")
        if not is_dotfile and checkout.root == os.path.realpath(locations.home()):
            return None
    return checkout


def superproject(checkout: Checkout) -> Checkout | None:
    """The checkout that this one is a submodule of."""
    if f"{os.sep}modules{os.sep}" not in checkout.git_directory:
        return None
    outer = find_checkout(os.path.dirname(checkout.main_root))
    modules = os.path.join(outer.git_directory, "modules", "") if outer else ""
    return outer if outer and checkout.git_directory.startswith(modules) else None


def _nearest_checkout(directory: str) -> Checkout | None:
    while True:
        dot_git = os.path.join(directory, ".git")
        if os.path.isfile(os.path.join(dot_git, "HEAD")):
            return Checkout(directory, dot_git)
        if git_directory := _pointed_to(directory):
            return Checkout(directory, git_directory)
        if os.path.dirname(directory) == directory:
            return None
        directory = os.path.dirname(directory)


def _pointed_to(directory: str) -> str:
    pointer = _first_line(os.path.join(directory, ".git")).partition("gitdir: ")[2]
    return pointer and os.path.realpath(os.path.join(directory, pointer))


def _is_known(root: str) -> bool:
    return os.path.isfile(locations.record_path(root))


def _known_roots() -> Iterator[str]:
    folder = locations.state_path("projects")
    records = (parse_json(_read(os.path.join(folder, n)), root=str) for n in files.names_in(folder))
    return (record["root"] for record in records if record.get("root"))


def _first_line(path: str) -> str:
    return os.fsdecode(_read(path, 4096)).partition("\n")[0].strip()


def _read(path: str, limit: int = -1) -> bytes:
    try:
        return files.read_bytes(path, limit) or b""
    except OSError:
        return b""


def ask(directory: str, *arguments: str, timeout: float = 3) -> str | None:
    """Git's answer: empty if it says no, None if it is missing, too slow or refuses the checkout."""
    answer = _output(directory, arguments, timeout, {})
    return None if answer is None else answer.decode("utf-8", "replace").strip()


def staged(directory: str) -> Iterator[tuple[str, bytes]]:
    """The files under `directory` that the next commit adds or changes, as it would hold them."""
    if not os.path.isdir(directory):
        return
    # During `git commit -a`, a hook is told of an index other than the usual one.
    index = os.environ.get("GIT_INDEX_FILE")
    env = {"GIT_INDEX_FILE": os.path.abspath(index)} if index else {}
    listing = "diff --cached --name-only -z --relative --no-renames --diff-filter=AM".split()
    if (names := _output(directory, listing, 30, env)) is None:
        raise UserError(f"git cannot list what is staged: {refusal(directory) or 'no answer'}")
    for name in names.split(b"\0")[:-1]:
        path = os.fsdecode(name)
        yield path, _output(directory, ("cat-file", "blob", f":./{path}"), 30, env) or b""


def refusal(directory: str) -> str:
    """Why git will not work in this checkout, such as its having another owner; empty if it will."""
    done = _run(directory, ("rev-parse", "--git-dir"), 3, {"LC_ALL": "C"})
    said = done.stderr.decode("utf-8", "replace") if done and done.returncode else ""
    return said.strip().partition("\n")[0].removeprefix("fatal: ")


def _output(
    directory: str, arguments: Sequence[str], timeout: float, git_env: dict[str, str]
) -> bytes | None:
    done = _run(directory, arguments, timeout, git_env)
    if done is None or (done.returncode > 1 and refusal(directory)):
        return None
    return b"" if done.returncode else done.stdout


def _run(
    directory: str, arguments: Sequence[str], timeout: float, git_env: dict[str, str]
) -> CompletedProcess[bytes] | None:
    import subprocess

    from muse_memory import programs

    # Other GIT_ variables may be about another repository. These may hold `safe.directory`.
    env = {k: v for k, v in os.environ.items() if k[:4] != "GIT_" or k.startswith("GIT_CONFIG_")}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    if not (program := programs.find("git")):
        return None
    try:
        return subprocess.run(
            [program, *settings, "-C", directory, *arguments],
            env={**env, **programs.search_variables(), **git_env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None


def normalised_origin(url: str) -> str:
    """`host/path`, the same for the https and ssh forms, and without any credential."""
    url = url.strip().rstrip("/").removesuffix(".git")
    scheme, separator, rest = url.partition("://")
    if scheme == "file":
        return rest
    if separator:
        host, _, path = rest.partition("/")
    else:
        host, colon, path = url.partition(":")
        if not colon or "/" in host or len(host) == 1:  # a local path
            return url
    host, path = host.rpartition("@")[2].partition(":")[0].lower(), path.strip("/").lower()
    if host.endswith(("dev.azure.com", ".visualstudio.com")):
        return _in_azure(host, path)
    return f"{_SSH_HOSTS.get(host, host)}/{path}"


def _in_azure(host: str, path: str) -> str:
    """Its addresses differ in more than the host, and may leave out a project named as the repository."""
    parts = [part for part in path.split("/") if part not in ("_git", "defaultcollection")]
    if host.startswith(("ssh.", "vs-ssh.")):
        parts = parts[1:]  # "v3"
    elif host != "dev.azure.com":
        parts.insert(0, host.partition(".")[0])
    return "/".join(["dev.azure.com", *parts[:2], "_git", *parts[-1:]])
