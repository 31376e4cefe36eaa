"""Locks that tell a file in use from one that a dead process left: the system drops them then."""

import os
import sys

# Windows bars readers from the locked bytes, so this is past the end of any file of ours.
_FAR_BYTE = 2**31 - 2


def lock(descriptor: int, *, byte: int = _FAR_BYTE) -> None:
    """Locks a file until it is closed.

    Raises BlockingIOError if another holds it, and another OSError where the drive has no locks.
    """
    if sys.platform == "win32":
        import msvcrt

        position = os.lseek(descriptor, 0, os.SEEK_CUR)
        os.lseek(descriptor, byte, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError as error:
            raise BlockingIOError(error.errno, error.strerror) from None
        finally:
            os.lseek(descriptor, position, os.SEEK_SET)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def claim(descriptor: int) -> bool:
    """Locks a file if the drive can. False if another holds it."""
    try:
        lock(descriptor)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    return True
