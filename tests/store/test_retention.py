"""Each project's own setting says how long its log is kept."""

import json
import os

from support import Sandbox

from muse_memory.store import database, known_errors
from muse_memory.store.times import DAY
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace


class Retention(Sandbox):
    def logs(self, name, days=None):
        root = self.repository(name)
        self.turn(f"Look at the {name} report", session=name, cwd=root)
        with Workspace(str(root), Caller(BY_USER)) as ws:
            known_errors.note(ws.project.id, name, "error-1", f"make {name}")
            if days:
                os.makedirs(os.path.dirname(ws.private_config), exist_ok=True)
                with open(ws.private_config, "w") as file:
                    json.dump({"session_log_days": days}, file)
        return root

    def test_whichever_project_is_open(self):
        short, usual, _ = self.logs("short", 1), self.logs("usual"), self.logs("long", 365)
        for cwd, days, kept in ((short, 30, ["long", "usual"]), (usual, 100, ["long"])):
            database.write("UPDATE turns SET logged = logged - ?", days * DAY)
            database.write("UPDATE errors SET seen = seen - ?", days * DAY)
            self.ok("cleanup", cwd=cwd)
            self.assertEqual(sorted(s for (s,) in database.rows("SELECT session FROM turns")), kept)
            forms = database.rows("SELECT form FROM errors WHERE form != '' ORDER BY form")
            self.assertEqual([form for (form,) in forms], [f"make {name}" for name in kept])
