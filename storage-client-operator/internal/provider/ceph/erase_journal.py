"""Erases the small objects that ceph-csi and RBD keep beside the volumes of a RADOS namespace.

usage: POOL NAMESPACE

It finds the objects through ceph-csi's journal. Listing the namespace would read the names of the whole pool.
"""

import contextlib
import sys
from collections.abc import Iterator

import rados  # type: ignore[import-not-found]
from connection import connect

# The journal's directory objects. The values in each are UUIDs, and each UUID has an object named PREFIX + UUID.
DIRECTORIES = {
    "csi.volumes.default": "csi.volume.",
    "csi.snaps.default": "csi.snap.",
    "csi.groups.default": "csi.volume.group.",
}
RBD_OBJECTS = ["rbd_info", "rbd_trash", "rbd_task"]

# A read-only restore names its snapshot under this key. A tracker object counts the restores of each snapshot.
BACKING_SNAPSHOT_KEY = "csi.volume.backingsnapshotid"
TRACKER_PREFIX = "rt-backingsnapshot-"

PAGE_SIZE = 1000


def omap_entries(pool: rados.Ioctx, name: str) -> Iterator[tuple[str, str]]:
    """Yields the keys and values of an object's omap. An object that does not exist has none."""
    last_key = ""
    while True:
        with rados.ReadOpCtx() as read:
            found, _ = pool.get_omap_vals(read, last_key, "", PAGE_SIZE)
            try:
                pool.operate_read_op(read, name)
            except rados.ObjectNotFound:
                return
            page = list(found)

        if not page:
            return

        for key, value in page:
            last_key = key
            yield key, (value or b"").decode(errors="replace")


def remove(pool: rados.Ioctx, name: str) -> None:
    with contextlib.suppress(rados.ObjectNotFound):
        pool.remove_object(name)


def erase(pool: rados.Ioctx) -> None:
    # An object is removed before the one that refers to it, so that an interrupted run can be repeated.
    for directory, prefix in DIRECTORIES.items():
        for _, uuid in omap_entries(pool, directory):
            attributes = dict(omap_entries(pool, prefix + uuid))

            snapshot = attributes.get(BACKING_SNAPSHOT_KEY)
            if snapshot:
                remove(pool, TRACKER_PREFIX + snapshot)

            remove(pool, prefix + uuid)

        remove(pool, directory)

    for name in RBD_OBJECTS:
        remove(pool, name)


def main(pool_name: str, namespace: str) -> None:
    cluster = connect()
    with cluster.open_ioctx(pool_name) as pool:
        pool.set_namespace(namespace)
        erase(pool)


main(*sys.argv[1:])
