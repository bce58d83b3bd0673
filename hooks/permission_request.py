import os

with open(os.path.join(os.path.dirname(__file__), "_common.py"), "rb") as common:
    exec(common.read() + b"run('PermissionRequest')")
