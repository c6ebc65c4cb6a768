"""Who may read a local output. A folder that takes another's place lets in nobody whom that one kept out."""

import os
import shutil
import stat
from contextlib import suppress

PRIVATE = 0o700


def copy_permissions(source: str, target: str) -> None:
    """Gives the folder `target` the group, mode and access lists of `source`, if that exists."""
    try:
        wanted = os.stat(source)
    except FileNotFoundError:
        return
    owner = wanted.st_uid if os.geteuid() == 0 else -1  # only root can give a folder away
    with suppress(OSError):
        os.chown(target, owner, wanted.st_gid)
    with suppress(OSError):  # some file systems have no modes
        if os.stat(target).st_gid == wanted.st_gid:
            shutil.copystat(source, target)
            os.utime(target)  # copystat has copied the times too
        else:
            # The rights of the earlier group must not pass to another one.
            os.chmod(target, stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)


def make_folder_like(source: str, target: str) -> None:
    """Makes the folder `target`, which is at no moment more open than `source`. Its owner can always fill it."""
    if not os.path.isdir(source):
        os.makedirs(target)
        return
    os.mkdir(target, PRIVATE)
    copy_permissions(source, target)
    with suppress(OSError):
        os.chmod(target, os.stat(target).st_mode | stat.S_IRWXU)
