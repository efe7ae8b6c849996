"""Prints what the images of an RBD namespace hold, in a time that hardly depends on their sizes.

usage: POOL NAMESPACE

`rbd du` will not do. It skips the trash, where the parents of clones keep their data, and it asks for
every object of an image without an object map, as ceph-csi's snapshots are.
"""

import json
import math
import sys
import zlib

import rados  # type: ignore[import-not-found]
import rbd  # type: ignore[import-not-found]
from connection import LARGEST_SIZE, connect

# An object map is a header, two bits for each object, and checksums. The kernel's client reads it too.
MAP_HEADER_BYTES = 18
OBJECTS_PER_BYTE = 4
ABSENT = 0
UNCHANGED = 3

# An image without a usable map is judged by this many of its objects.
MOST_PROBES = 256


def count_table(ignored: set[int]) -> bytes:
    """Says for each value of a map's byte how many of its objects are in none of those states."""
    return bytes(sum((value >> shift) & 3 not in ignored for shift in (0, 2, 4, 6)) for value in range(256))


EXISTING = count_table({ABSENT})
WRITTEN_SINCE_SNAPSHOT = count_table({ABSENT, UNCHANGED})


def is_intermediate(name: str) -> bool:
    """ceph-csi makes these images for its snapshots and clones, and nothing writes to them."""
    return name.startswith("csi-snap-") or (name.startswith("csi-vol-") and name.endswith("-temp"))


def has_parent(image: rbd.Image) -> bool:
    try:
        image.parent_id()
    except rbd.ImageNotFound:
        return False

    return True


def has_valid_map(image: rbd.Image) -> bool:
    invalid = rbd.RBD_FLAG_OBJECT_MAP_INVALID | rbd.RBD_FLAG_FAST_DIFF_INVALID

    return bool(image.features() & rbd.RBD_FEATURE_FAST_DIFF) and not image.flags() & invalid


def count_in_map(pool: rados.Ioctx, name: str, objects: int, table: bytes) -> int:
    states = pool.read(name, math.ceil(objects / OBJECTS_PER_BYTE), MAP_HEADER_BYTES)

    return sum(states.translate(table))


def count_by_probing(pool: rados.Ioctx, prefix: str, objects: int) -> int:
    """Is exact for a small image. For a large one it adds what could hide between two probes, so it is never zero."""
    stride = max(1, math.ceil(objects / MOST_PROBES))

    found = 0
    for start in range(0, objects, stride):
        # File systems write their metadata at even distances, which evenly spaced probes would all hit.
        number = start + zlib.crc32(str(start).encode()) % min(stride, objects - start)
        try:
            pool.stat(f"{prefix}.{number:016x}")
        except rados.ObjectNotFound:
            continue
        found += 1

    return found * stride + stride - 1


def probe(cluster: rados.Rados, namespace: str, image: rbd.Image, snapshot: int | None) -> int:
    with cluster.open_ioctx2(image.data_pool_id()) as data:
        data.set_namespace(namespace)
        if snapshot is not None:
            data.set_read(snapshot)

        return count_by_probing(data, image.block_name_prefix(), image.stat()["num_objs"])


def used_by(cluster: rados.Rados, pool: rados.Ioctx, image: rbd.Image, name: str) -> int:
    """Adds up what each snapshot, deleted ones included, and then the image itself have written."""
    if is_intermediate(name) and has_parent(image):
        return 0

    versions: list[int | None] = [*sorted(snapshot["id"] for snapshot in image.list_snaps()), None]
    mapped, probed, table = 0, 0, EXISTING
    for snapshot in versions:
        image.set_snap_by_id(snapshot)
        layout = image.stat()

        if has_valid_map(image):
            suffix = "" if snapshot is None else f".{snapshot:016x}"
            objects = count_in_map(pool, f"rbd_object_map.{image.id()}{suffix}", layout["num_objs"], table)
            mapped += min(objects * layout["obj_size"], layout["size"])
            table = WRITTEN_SINCE_SNAPSHOT
        else:
            # Probes cannot tell which objects two versions share, so only the largest counts.
            objects = probe(cluster, pool.get_namespace(), image, snapshot)
            probed = max(probed, min(objects * layout["obj_size"], layout["size"]))

    return max(mapped, probed)


def list_images(pool: rados.Ioctx) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the names of the live images and of those in the trash, by their IDs."""
    live = {image["id"]: image["name"] for image in rbd.RBD().list2(pool)}
    trashed = {image["id"]: image["name"] for image in rbd.RBD().trash_list(pool)}

    return live, trashed


def measure(cluster: rados.Rados, pool: rados.Ioctx) -> dict[str, int]:
    live, trashed = list_images(pool)

    used, provisioned = 0, 0
    for image_id, name in (trashed | live).items():
        try:
            with rbd.Image(pool, image_id=image_id, read_only=True) as image:
                if image_id in live and not is_intermediate(name):
                    provisioned += image.size()
                used += used_by(cluster, pool, image, name)
        except (rbd.Error, rados.Error) as error:
            # One that has been removed meanwhile holds nothing. One that is damaged may hold anything.
            if any(image_id in listed for listed in list_images(pool)):
                sys.exit(f"image {name!r} cannot be read: {error}")

    volumes = sum(not is_intermediate(name) for name in live.values())

    return {"used": used, "provisioned": min(provisioned, LARGEST_SIZE), "volumes": volumes}


def main(pool_name: str, namespace: str) -> None:
    cluster = connect()
    with cluster.open_ioctx(pool_name) as pool:
        if not rbd.RBD().namespace_exists(pool, namespace):
            print(json.dumps({"used": 0, "volumes": 0}))
            return

        pool.set_namespace(namespace)
        print(json.dumps(measure(cluster, pool)))


main(*sys.argv[1:])
