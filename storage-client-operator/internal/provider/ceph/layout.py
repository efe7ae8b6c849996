"""Shows or sets the RADOS namespace and the quota of a CephFS directory.

usage: show FILESYSTEM DIR | set FILESYSTEM DIR NAMESPACE BYTES
"""

import json
import sys

import cephfs  # type: ignore[import-not-found]
import rados  # type: ignore[import-not-found]
from connection import ask_monitors, connect, mount

NAMESPACE_ATTRIBUTE = "ceph.dir.layout.pool_namespace"
LIMIT_ATTRIBUTE = "ceph.quota.max_bytes"


def metadata_pool(cluster: rados.Rados, file_system: str) -> str:
    for listed in json.loads(ask_monitors(cluster, "fs ls")):
        if listed["name"] == file_system:
            return str(listed["metadata_pool"])

    sys.exit(f"there is no file system {file_system}")


def show(files: cephfs.LibCephFS, directory: str) -> dict[str, bool | int | str]:
    def attribute(name: str) -> str:
        try:
            return str(files.getxattr(directory, name).decode())
        except cephfs.NoData:
            return ""

    try:
        namespace = attribute(NAMESPACE_ATTRIBUTE)
        limit = attribute(LIMIT_ATTRIBUTE)
    except cephfs.ObjectNotFound:
        return {"exists": False}

    return {"exists": True, "namespace": namespace, "limit": int(limit or 0)}


def set_layout(files: cephfs.LibCephFS, directory: str, namespace: str, limit: str) -> None:
    # The namespace is set last, because the provider takes it as the sign that the directory is ready for use.
    files.setxattr(directory, LIMIT_ATTRIBUTE, limit.encode(), 0)
    files.setxattr(directory, NAMESPACE_ATTRIBUTE, namespace.encode(), 0)


def main(verb: str, file_system: str, directory: str, *values: str) -> None:
    cluster = connect()
    pool = metadata_pool(cluster, file_system)

    files = mount(cluster, file_system)
    if verb == "set":
        namespace, limit = values
        set_layout(files, directory, namespace, limit)

    layout = show(files, directory)
    layout["metadataPool"] = pool
    print(json.dumps(layout))


main(*sys.argv[1:])
