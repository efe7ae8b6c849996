"""Asks Ceph's manager to erase the images of an RBD namespace, and prints how many are left.

usage: POOL NAMESPACE

The script does not erase them itself. For a large image that takes longer than the caller can wait, and starts over
if it is interrupted.
"""

import errno
import json
import sys

import rados  # type: ignore[import-not-found]
import rbd  # type: ignore[import-not-found]
from connection import connect


def remove_snapshots(pool: rados.Ioctx, image_id: str) -> bool:
    """Returns whether the image has no snapshots left. A snapshot with clones stays until those are gone."""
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
        # The snapshot still has clones. A later run removes it.
        pass


def ask_manager(cluster: rados.Rados, command: dict[str, str]) -> str:
    code, output, error_text = cluster.mgr_command(json.dumps(command), b"")
    if code not in (0, -errno.ENOENT):
        sys.exit(error_text)

    return str(output.decode())


def schedule_removal(cluster: rados.Rados, image_spec: str) -> None:
    """Adds a task that removes the image POOL/NAMESPACE/ID from the trash."""
    removal = {"prefix": "rbd task add trash remove", "image_id_spec": image_spec}

    # The answer is empty if the image is already gone.
    answer = ask_manager(cluster, removal)
    if not answer:
        return

    task = json.loads(answer)

    # If ceph-csi asked for this removal while the image had clones, the task has failed, and its next attempt may be
    # minutes away. A new task starts at once.
    if "retry_time" in task and not task.get("in_progress"):
        ask_manager(cluster, {"prefix": "rbd task cancel", "task_id": task["id"]})
        ask_manager(cluster, removal)


def erase(cluster: rados.Rados, pool: rados.Ioctx, spec_prefix: str) -> int:
    """Moves every image to the trash, schedules the removals that are possible, and returns the number of images."""
    for name in rbd.RBD().list(pool):
        rbd.RBD().trash_move(pool, name)

    trashed = [image["id"] for image in rbd.RBD().trash_list(pool)]
    for image_id in trashed:
        try:
            has_no_snapshots = remove_snapshots(pool, image_id)
            if not has_no_snapshots:
                continue
        except rbd.ImageNotFound:
            # The image's header is gone, but its removal is still running or was interrupted.
            pass

        schedule_removal(cluster, spec_prefix + image_id)

    return len(trashed)


def main(pool_name: str, namespace: str) -> None:
    cluster = connect()
    with cluster.open_ioctx(pool_name) as pool:
        images_left = 0
        if rbd.RBD().namespace_exists(pool, namespace):
            pool.set_namespace(namespace)
            images_left = erase(cluster, pool, f"{pool_name}/{namespace}/")

    print(json.dumps(images_left))


main(*sys.argv[1:])
