"""Prints what the images of an RBD namespace hold, in a time that hardly depends on their sizes.

usage: POOL NAMESPACE

`rbd du` is not suitable. It skips the trash, where the parents of clones keep their data. And it asks for every object
of an image that has no object map, which is true of all of ceph-csi's snapshots.
"""

import json
import math
import sys
import zlib

import rados  # type: ignore[import-not-found]
import rbd  # type: ignore[import-not-found]
from connection import MAX_PROVISIONED_BYTES, connect

# An object map is a header, two bits for each object, and checksums. The kernel's client reads it too.
MAP_HEADER_BYTES = 18
BITS_PER_OBJECT = 2
OBJECTS_PER_BYTE = 4
STATE_MASK = 0b11

# Two of an object's four states. An unchanged object exists, and is the same as in the previous snapshot.
ABSENT = 0
UNCHANGED = 3

# The usage of an image without a usable map is estimated from this many of its objects.
MAX_PROBES = 256


def count_table(ignored_states: set[int]) -> bytes:
    """Returns a table for bytes.translate. It maps a byte of an object map to the number of its objects that count."""
    counts = []
    for byte in range(256):
        states = [(byte >> (BITS_PER_OBJECT * i)) & STATE_MASK for i in range(OBJECTS_PER_BYTE)]
        counted = [state for state in states if state not in ignored_states]
        counts.append(len(counted))

    return bytes(counts)


EXISTING = count_table({ABSENT})
WRITTEN_SINCE_SNAPSHOT = count_table({ABSENT, UNCHANGED})


def is_intermediate(name: str) -> bool:
    """Returns whether ceph-csi has made the image for a snapshot or a clone. Nothing writes to such an image."""
    is_snapshot = name.startswith("csi-snap-")
    is_parent_of_clone = name.startswith("csi-vol-") and name.endswith("-temp")

    return is_snapshot or is_parent_of_clone


def has_parent(image: rbd.Image) -> bool:
    try:
        image.parent_id()
    except rbd.ImageNotFound:
        return False

    return True


def has_valid_map(image: rbd.Image) -> bool:
    if not image.features() & rbd.RBD_FEATURE_FAST_DIFF:
        return False

    invalid_flags = rbd.RBD_FLAG_OBJECT_MAP_INVALID | rbd.RBD_FLAG_FAST_DIFF_INVALID

    return not image.flags() & invalid_flags


def object_map_name(image: rbd.Image, snapshot: int | None) -> str:
    if snapshot is None:
        return f"rbd_object_map.{image.id()}"

    return f"rbd_object_map.{image.id()}.{snapshot:016x}"


def count_in_map(pool: rados.Ioctx, map_name: str, objects: int, table: bytes) -> int:
    length = math.ceil(objects / OBJECTS_PER_BYTE)
    states = pool.read(map_name, length, MAP_HEADER_BYTES)

    return sum(states.translate(table))


def count_by_probing(pool: rados.Ioctx, prefix: str, objects: int) -> int:
    """Estimates how many of an image's objects exist. For a small image, the result is exact.

    For a large image, it includes the objects that could lie between two probes, so it is never zero.
    """
    stride = max(1, math.ceil(objects / MAX_PROBES))

    found = 0
    for start in range(0, objects, stride):
        # File systems write their metadata at even distances, which evenly spaced probes would all hit.
        # So each probe has an offset that looks random, and is the same on every run.
        offset = zlib.crc32(str(start).encode()) % min(stride, objects - start)
        number = start + offset

        try:
            pool.stat(f"{prefix}.{number:016x}")
        except rados.ObjectNotFound:
            continue

        found += 1

    between_probes = stride - 1

    return found * stride + between_probes


def probe(cluster: rados.Rados, namespace: str, image: rbd.Image, snapshot: int | None) -> int:
    with cluster.open_ioctx2(image.data_pool_id()) as data:
        data.set_namespace(namespace)
        if snapshot is not None:
            data.set_read(snapshot)

        return count_by_probing(data, image.block_name_prefix(), image.stat()["num_objs"])


def used_by(cluster: rados.Rados, pool: rados.Ioctx, image: rbd.Image, name: str) -> int:
    """Adds up what was written before each snapshot, including deleted snapshots, and what was written since."""
    if is_intermediate(name) and has_parent(image):
        return 0

    # The versions are the snapshots from the oldest on, and then None for the image itself.
    snapshot_ids = sorted(snapshot["id"] for snapshot in image.list_snaps())
    versions: list[int | None] = [*snapshot_ids, None]

    mapped = 0
    probed = 0

    # The first version counts with all of its objects, and each later one with those that have changed.
    table = EXISTING
    for snapshot in versions:
        image.set_snap_by_id(snapshot)
        layout = image.stat()

        if has_valid_map(image):
            objects = count_in_map(pool, object_map_name(image, snapshot), layout["num_objs"], table)
            mapped += min(objects * layout["obj_size"], layout["size"])
            table = WRITTEN_SINCE_SNAPSHOT
        else:
            # Probes cannot tell which objects two versions share, so only the largest counts.
            objects = probe(cluster, pool.get_namespace(), image, snapshot)
            size = min(objects * layout["obj_size"], layout["size"])
            probed = max(probed, size)

    return max(mapped, probed)


def list_images(pool: rados.Ioctx) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the names of the live images and of those in the trash, by their IDs."""
    live = {image["id"]: image["name"] for image in rbd.RBD().list2(pool)}
    trashed = {image["id"]: image["name"] for image in rbd.RBD().trash_list(pool)}

    return live, trashed


def measure(cluster: rados.Rados, pool: rados.Ioctx) -> dict[str, int]:
    live, trashed = list_images(pool)

    used = 0
    provisioned = 0
    for image_id, name in (trashed | live).items():
        try:
            with rbd.Image(pool, image_id=image_id, read_only=True) as image:
                if image_id in live and not is_intermediate(name):
                    provisioned += image.size()
                used += used_by(cluster, pool, image, name)
        except (rbd.Error, rados.Error) as error:
            # An image that has been removed since the listing holds nothing. One that still exists is damaged,
            # and may hold any amount.
            live_now, trashed_now = list_images(pool)
            if image_id in live_now or image_id in trashed_now:
                sys.exit(f"image {name!r} cannot be read: {error}")

    volumes = [name for name in live.values() if not is_intermediate(name)]

    return {"used": used, "provisioned": min(provisioned, MAX_PROVISIONED_BYTES), "volumes": len(volumes)}


def main(pool_name: str, namespace: str) -> None:
    cluster = connect()
    with cluster.open_ioctx(pool_name) as pool:
        if not rbd.RBD().namespace_exists(pool, namespace):
            print(json.dumps({"used": 0, "volumes": 0}))
            return

        pool.set_namespace(namespace)
        print(json.dumps(measure(cluster, pool)))


main(*sys.argv[1:])
