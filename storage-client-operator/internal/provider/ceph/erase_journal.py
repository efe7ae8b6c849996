"""Erases the small objects that ceph-csi and RBD keep beside the volumes of a RADOS namespace.

usage: POOL NAMESPACE

It follows ceph-csi's journal, because listing one namespace reads the names of the whole pool.
"""

import contextlib
import sys
from collections.abc import Iterator

import rados  # type: ignore[import-not-found]
from connection import connect

# Each directory has UUIDs as its values, and each UUID has an object with this prefix.
DIRECTORIES = {
    "csi.volumes.default": "csi.volume.",
    "csi.snaps.default": "csi.snap.",
    "csi.groups.default": "csi.volume.group.",
}
RBD_OBJECTS = ["rbd_info", "rbd_trash", "rbd_task"]

# A read-only restore names its snapshot, whose users are counted in an object of their own.
BACKING_SNAPSHOT = "csi.volume.backingsnapshotid"
TRACKER_PREFIX = "rt-backingsnapshot-"

PAGE = 1000


def entries(pool: rados.Ioctx, name: str) -> Iterator[tuple[str, str]]:
    after = ""
    while True:
        with rados.ReadOpCtx() as read:
            found, _ = pool.get_omap_vals(read, after, "", PAGE)
            try:
                pool.operate_read_op(read, name)
            except rados.ObjectNotFound:
                return
            page = list(found)

        if not page:
            return

        for after, value in page:
            yield after, (value or b"").decode(errors="replace")


def remove(pool: rados.Ioctx, name: str) -> None:
    with contextlib.suppress(rados.ObjectNotFound):
        pool.remove_object(name)


def erase(pool: rados.Ioctx) -> None:
    # An object goes before the one that leads to it, so that an interrupted run can be repeated.
    for directory, prefix in DIRECTORIES.items():
        for _, uuid in entries(pool, directory):
            snapshot = dict(entries(pool, prefix + uuid)).get(BACKING_SNAPSHOT)
            if snapshot:
                remove(pool, TRACKER_PREFIX + snapshot)
            remove(pool, prefix + uuid)

        remove(pool, directory)

    for name in RBD_OBJECTS:
        remove(pool, name)


def main(pool_name: str, namespace: str) -> None:
    with connect().open_ioctx(pool_name) as pool:
        pool.set_namespace(namespace)
        erase(pool)


main(*sys.argv[1:])
