"""Moving a stored fixture between folders."""

import sqlite3
from contextlib import closing

ROOT = "/fixture"  # stands for the folder that it was written in


def replace_in(path, old, new):
    if path.name != "state.db":
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
        return
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        for (table,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            for _, column, kind, *_ in db.execute(f"PRAGMA table_info({table})").fetchall():
                if kind == "TEXT":
                    db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, new))
        db.execute("VACUUM")
