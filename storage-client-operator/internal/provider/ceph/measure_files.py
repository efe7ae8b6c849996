"""Prints what the subvolumes of a group hold.

usage: FILESYSTEM DIR

CephFS keeps no total for a snapshot: its recursive size follows the live directory. So snapshots are
walked, as far as a budget allows, and a subvolume counts as its largest version.
"""

import contextlib
import itertools
import json
import stat
import sys
from collections.abc import Iterator

import cephfs  # type: ignore[import-not-found]
from connection import LARGEST_SIZE, connect, mount

# For all the snapshots of one subvolume together.
MOST_ENTRIES = 2000


def children(files: cephfs.LibCephFS, directory: bytes) -> Iterator[tuple[bytes, bool]]:
    """Yields each path, and whether it is a directory. Tenants may remove anything meanwhile."""
    with contextlib.suppress(cephfs.ObjectNotFound), files.opendir(directory) as listing:
        while entry := files.readdir(listing):
            if entry.d_name not in (b".", b".."):
                yield directory + b"/" + entry.d_name, entry.is_dir()


def subdirectories(files: cephfs.LibCephFS, directory: bytes) -> list[bytes]:
    return [path for path, is_directory in children(files, directory) if is_directory]


def size_of(files: cephfs.LibCephFS, path: bytes) -> int:
    try:
        found = files.lstat(path)
        return int(files.getxattr(path, "ceph.dir.rbytes") if stat.S_ISDIR(found.st_mode) else found.st_size)
    except cephfs.ObjectNotFound:
        return 0


def walk(files: cephfs.LibCephFS, root: bytes) -> Iterator[int]:
    """Yields a size for each entry below a directory."""
    pending = [root]
    while pending:
        for path, is_directory in children(files, pending.pop()):
            if is_directory:
                pending.append(path)
            yield 0 if is_directory else size_of(files, path)


def used_by(files: cephfs.LibCephFS, subvolume: bytes) -> int:
    # Totals reach a parent late, so those of the subvolume's own entries are added up.
    live = sum(size_of(files, path) for path, _ in children(files, subvolume))

    snapshots = subdirectories(files, subvolume + b"/.snap")
    budget = MOST_ENTRIES // max(1, len(snapshots))
    kept = [sum(itertools.islice(walk(files, snapshot), budget)) for snapshot in snapshots]

    return max([live, *kept])


def limit_of(files: cephfs.LibCephFS, directory: bytes) -> int:
    try:
        return int(files.getxattr(directory, "ceph.quota.max_bytes"))
    except (cephfs.NoData, cephfs.ObjectNotFound):
        return 0


def provisioned_for(files: cephfs.LibCephFS, subvolume: bytes) -> int:
    """A subvolume's size is the quota of the directory in it that is mounted."""
    return sum(limit_of(files, directory) for directory in subdirectories(files, subvolume))


def main(file_system: str, directory: str) -> None:
    files = mount(connect(), file_system)

    group = directory.encode()
    subvolumes = subdirectories(files, group)
    used = max(size_of(files, group), sum(used_by(files, subvolume) for subvolume in subvolumes))
    provisioned = sum(provisioned_for(files, subvolume) for subvolume in subvolumes)

    print(json.dumps({"used": used, "provisioned": min(provisioned, LARGEST_SIZE), "volumes": len(subvolumes)}))


main(*sys.argv[1:])
