"""Has Ceph's manager erase the images of an RBD namespace, and prints how many are left.

usage: POOL NAMESPACE

Erasing a large image takes longer than a caller can wait, and starts over if it is interrupted.
"""

import errno
import json
import sys

import rados  # type: ignore[import-not-found]
import rbd  # type: ignore[import-not-found]
from connection import connect


def release(pool: rados.Ioctx, image_id: str) -> bool:
    """Removes an image's snapshots, and says whether it is free to go. Those with clones stay until these have gone."""
    with rbd.Image(pool, image_id=image_id) as image:
        for snapshot in list(image.list_snaps()):
            if snapshot["namespace"] == rbd.RBD_SNAP_NAMESPACE_TYPE_USER:
                remove_snapshot(image, snapshot["name"])

        return not list(image.list_snaps())


def remove_snapshot(image: rbd.Image, name: str) -> None:
    try:
        if image.is_protected_snap(name):
            image.unprotect_snap(name)
        image.remove_snap(name)
    except rbd.ImageBusy:
        pass


def ask_manager(cluster: rados.Rados, command: dict[str, str]) -> str:
    code, output, complaint = cluster.mgr_command(json.dumps(command), b"")
    if code not in (0, -errno.ENOENT):
        sys.exit(complaint)

    return str(output.decode())


def schedule_removal(cluster: rados.Rados, spec: str) -> None:
    removal = {"prefix": "rbd task add trash remove", "image_id_spec": spec}
    task = json.loads(ask_manager(cluster, removal) or "{}")

    # ceph-csi asked for this removal while the image had clones, and the next attempt may be minutes away.
    if "retry_time" in task and not task.get("in_progress"):
        ask_manager(cluster, {"prefix": "rbd task cancel", "task_id": task["id"]})
        ask_manager(cluster, removal)


def erase(cluster: rados.Rados, pool: rados.Ioctx, prefix: str) -> int:
    for name in rbd.RBD().list(pool):
        rbd.RBD().trash_move(pool, name)

    trashed = [image["id"] for image in rbd.RBD().trash_list(pool)]
    for image_id in trashed:
        try:
            if not release(pool, image_id):
                continue
        except rbd.ImageNotFound:
            # The manager has got as far as its header, or a removal was interrupted there.
            pass

        schedule_removal(cluster, prefix + image_id)

    return len(trashed)


def main(pool_name: str, namespace: str) -> None:
    cluster = connect()
    with cluster.open_ioctx(pool_name) as pool:
        left = 0
        if rbd.RBD().namespace_exists(pool, namespace):
            pool.set_namespace(namespace)
            left = erase(cluster, pool, f"{pool_name}/{namespace}/")

    print(json.dumps(left))


main(*sys.argv[1:])
