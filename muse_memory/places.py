"""Where the state is, and whether a file has changed. It imports nothing, for `shortcut` to use."""

import os
import sys


def home() -> str:
    env = os.environ
    drive = env.get("HOMEDRIVE", "") + env.get("HOMEPATH", "")
    for path in (env.get("HOME", ""), env.get("USERPROFILE", ""), drive):
        if os.path.isabs(path):
            return path
    if sys.platform == "win32":
        # Muse gives hooks none of those variables, but the shell API knows the profile folder.
        import ctypes

        folder = ctypes.create_unicode_buffer(1024)
        ctypes.windll.shell32.SHGetFolderPathW(None, 0x28, None, 0, folder)
        return str(folder.value)
    import pwd

    return pwd.getpwuid(os.getuid()).pw_dir


def absolute_in(variable: str) -> str:
    path = os.environ.get(variable, "")
    return os.path.normpath(path) if os.path.isabs(path) else ""


def data_directory() -> str:
    # Muse hides XDG_DATA_HOME from plugins, but names <data>/plugins/data/<id>.
    plugin_data = absolute_in("MUSE_PLUGIN_DATA_DIR")
    if plugin_data:
        return os.path.normpath(os.path.join(plugin_data, "..", "..", ".."))
    return os.path.join(
        absolute_in("XDG_DATA_HOME") or os.path.join(home(), ".local", "share"), "muse"
    )


def state_path(*parts: str) -> str:
    return os.path.join(data_directory(), "muse-memory", *parts)


def stamp_of(status: os.stat_result) -> int:
    """Differs after any edit, even one that keeps the size and puts the old time back."""
    return (status.st_mtime_ns + 3 * status.st_ctime_ns + status.st_size) & 0x7FFFFFFFFFFFFFFF


def stamp_at(path: str) -> int:
    """0 if nothing is there."""
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return 0


def fingerprint(text: str) -> str:
    """64-bit FNV-1a: the hash that Muse names directories by, and one that needs no import."""
    value = 0xCBF29CE484222325
    for byte in text.encode("utf-8", "replace"):
        value = (value ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return f"{value:016x}"


def portable(text: str, root: str) -> str:
    """Without this machine's path to the checkout or the home."""
    for folder, name in ((root, "."), (os.path.expanduser("~"), "~")):
        if len(folder) > 1:
            inside = "" if name == "." else f"{name}/"
            text = text.replace(os.path.join(folder, ""), inside).replace(folder, name)
    return text
