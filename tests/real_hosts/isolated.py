"""Run inside new namespaces by base.py: one command, with the scripted model as its only peer.

Reads the job as JSON on standard input, and prints the outcome as JSON.
"""

import ctypes
import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading

from model import MockModel


def loopback_only() -> None:
    """Bring `lo` up, and refuse to go on if anything else could carry traffic."""
    get_flags, set_flags, up = 0x8913, 0x8914, 0x1  # SIOCGIFFLAGS, SIOCSIFFLAGS, IFF_UP
    with socket.socket() as sock:
        for _, name in socket.if_nameindex():
            reply = fcntl.ioctl(sock, get_flags, struct.pack("16sH22x", name.encode(), 0))
            flags = struct.unpack("16sH22x", reply)[1]
            if name != "lo" and flags & up:
                raise SystemExit(f"not isolated: interface {name} is up")
        fcntl.ioctl(sock, set_flags, struct.pack("16sH22x", b"lo", up))
    # The host must not inherit the capabilities that this took: Codex's sandbox refuses them.
    ctypes.CDLL(None).prctl(47, 4, 0, 0, 0)  # PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL


def run(command, cwd, env, stdin, turns):
    loopback_only()
    model = MockModel(turns)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    done = subprocess.run(
        command,
        cwd=cwd,
        env=env,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=180,
    )
    return done.returncode, done.stdout, done.stderr, model.requests, model.turns


if __name__ == "__main__":
    json.dump(run(**json.load(sys.stdin)), sys.stdout)
