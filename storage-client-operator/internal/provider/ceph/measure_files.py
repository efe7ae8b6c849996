"""Prints what the subvolumes of a group hold.

usage: FILESYSTEM DIR

CephFS keeps no total for a snapshot: the recursive size that it reports is that of the live directory. So the script
walks through the snapshots, up to a limit. A subvolume counts as the largest of its live data and its snapshots.
"""

import contextlib
import itertools
import json
import stat
import sys
from collections.abc import Iterator

import cephfs  # type: ignore[import-not-found]
from connection import MAX_PROVISIONED_BYTES, connect, mount

# How many directory entries are read, for all the snapshots of one subvolume together.
MAX_SNAPSHOT_ENTRIES = 2000


def children(files: cephfs.LibCephFS, directory: bytes) -> Iterator[tuple[bytes, bool]]:
    """Yields each entry's path, and whether it is a directory. A tenant may remove the directory at any time."""
    with contextlib.suppress(cephfs.ObjectNotFound), files.opendir(directory) as listing:
        while entry := files.readdir(listing):
            if entry.d_name not in (b".", b".."):
                yield directory + b"/" + entry.d_name, entry.is_dir()


def subdirectories(files: cephfs.LibCephFS, directory: bytes) -> list[bytes]:
    return [path for path, is_directory in children(files, directory) if is_directory]


def size_of(files: cephfs.LibCephFS, path: bytes) -> int:
    """Returns the size of a file, or the recursive size of a directory."""
    try:
        status = files.lstat(path)
        if stat.S_ISDIR(status.st_mode):
            return int(files.getxattr(path, "ceph.dir.rbytes"))

        return int(status.st_size)
    except cephfs.ObjectNotFound:
        return 0


def walk(files: cephfs.LibCephFS, root: bytes) -> Iterator[int]:
    """Yields a size for each entry below a directory. A directory yields 0, so that it counts against the limit."""
    pending = [root]
    while pending:
        for path, is_directory in children(files, pending.pop()):
            if is_directory:
                pending.append(path)
                yield 0
            else:
                yield size_of(files, path)


def used_by(files: cephfs.LibCephFS, subvolume: bytes) -> int:
    # CephFS updates a parent's total with a delay, so the totals of the subvolume's own entries are added up.
    live = sum(size_of(files, path) for path, _ in children(files, subvolume))

    snapshots = subdirectories(files, subvolume + b"/.snap")
    if not snapshots:
        return live

    entries_per_snapshot = MAX_SNAPSHOT_ENTRIES // len(snapshots)

    largest = live
    for snapshot in snapshots:
        sizes = itertools.islice(walk(files, snapshot), entries_per_snapshot)
        largest = max(largest, sum(sizes))

    return largest


def quota_of(files: cephfs.LibCephFS, directory: bytes) -> int:
    try:
        return int(files.getxattr(directory, "ceph.quota.max_bytes"))
    except (cephfs.NoData, cephfs.ObjectNotFound):
        return 0


def provisioned_for(files: cephfs.LibCephFS, subvolume: bytes) -> int:
    """Returns a subvolume's size. That is the quota of its subdirectory, which is what a node mounts."""
    return sum(quota_of(files, directory) for directory in subdirectories(files, subvolume))


def main(file_system: str, directory: str) -> None:
    cluster = connect()
    files = mount(cluster, file_system)

    group = directory.encode()
    subvolumes = subdirectories(files, group)

    # The group's own total includes files outside any subvolume. The sum over the subvolumes includes snapshots.
    group_total = size_of(files, group)
    subvolume_total = sum(used_by(files, subvolume) for subvolume in subvolumes)
    provisioned = sum(provisioned_for(files, subvolume) for subvolume in subvolumes)

    usage = {
        "used": max(group_total, subvolume_total),
        "provisioned": min(provisioned, MAX_PROVISIONED_BYTES),
        "volumes": len(subvolumes),
    }
    print(json.dumps(usage))


main(*sys.argv[1:])
