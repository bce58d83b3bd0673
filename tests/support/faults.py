"""Commands in forked processes, which can be killed or starved at any step, and the state they leave."""

import errno
import os
import re
import shutil
import signal
import sys
import traceback
import unittest
import warnings

from muse_memory.cli.parser import all_commands
from muse_memory.store import change_log, database
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace
from muse_memory.workspace.write import store_locked
from support import Sandbox

KILLED, CRASHED = -9, 99
_COMMIT = "muse_memory.commit"
all_commands()  # loaded once, and not in each of a thousand processes
_TIME = re.compile(rb"\d{4}-\d\d-\d\d(T[\d:]{8}Z)?")


def _is_write(event, args):
    if event == "open":
        return not isinstance(args[0], int) and args[2] & (os.O_WRONLY | os.O_RDWR)
    return event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "sqlite3.connect", _COMMIT)


def killed_at(step):
    """SIGKILL, just before the process's write number `step` to the file system."""
    return _from_step(step, lambda *_: os.kill(os.getpid(), signal.SIGKILL))


def full_from(step):
    """From write number `step` on there is no room for a new file, a folder or more bytes."""

    def refuse(event, args):
        limit_file_size(0)
        if event == "os.mkdir" or (event == "open" and not os.path.exists(args[0])):
            raise OSError(errno.ENOSPC, "No space left on device", args[0])

    return _from_step(step, refuse)


def limit_file_size(size):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def _from_step(step, fault):
    steps = iter(range(1, 10**9))

    def audit(event, args):
        if _is_write(event, args) and next(steps) >= step:
            fault(event, args)

    def write(statement, *values, write=database.write):
        if statement in ("COMMIT", database.VACUUM):  # SQLite's own writes raise no event
            sys.audit(_COMMIT)
        return write(statement, *values)

    def prepare():
        database.write = write
        sys.addaudithook(audit)

    return prepare


def status_of(process):
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])


@unittest.skipUnless(hasattr(os, "fork"), "needs fork")
class Faults(Sandbox):
    def start(self, *commands, prepare=lambda: None):
        """A process that runs these commands, and exits with the worst of their statuses."""
        database.close()  # a connection must not cross a fork
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # about other tests' threads
            process = os.fork()
        if process:
            return process
        status = CRASHED
        try:
            prepare()
            results = [self.cli(*command) for command in commands]
            if not any("unexpected" in result.out for result in results):
                status = max(result.status for result in results)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)

    def keep(self):
        """Returns a function that puts the store back as it is now."""
        copy = self.root / f"kept-{len(os.listdir(self.root))}"
        shutil.copytree(self.data, copy)

        def put_back():
            database.close()
            shutil.rmtree(self.data)
            shutil.copytree(copy, self.data, copy_function=shutil.copy)

        return put_back

    def topic_files(self):
        """The bytes of each topic on every shelf, without their dates."""
        return {
            str(path.relative_to(self.root)): _TIME.sub(b"", path.read_bytes())
            for path in self.root.glob("[hp]*/**/*.md")
            if path.name != "MEMORY.md"
        }

    def recovered(self):
        """The topics, their histories and the log, once the next writer has had its turn."""
        with Workspace(str(self.project), Caller(BY_USER)) as ws, store_locked(ws):
            for scope in ws.scopes():
                indexed = {card.path for card in ws.index(scope).cards()}
                self.assertEqual(indexed, set(scope.listing("")))
        versions = sorted(str(path) for path in self.state.glob("scopes/**/history/*/*"))
        log = [record.verb for record in change_log.records()]
        return self.topic_files(), versions, sorted(log)
