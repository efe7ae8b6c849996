"""Shows or sets the RADOS namespace and the quota of a CephFS directory.

usage: show FILESYSTEM DIR | set FILESYSTEM DIR NAMESPACE BYTES
"""

import json
import sys

import cephfs  # type: ignore[import-not-found]
import rados  # type: ignore[import-not-found]
from connection import ask_monitors, connect, mount

NAMESPACE = "ceph.dir.layout.pool_namespace"
LIMIT = "ceph.quota.max_bytes"


def metadata_pool(cluster: rados.Rados, file_system: str) -> str:
    for each in json.loads(ask_monitors(cluster, "fs ls")):
        if each["name"] == file_system:
            return str(each["metadata_pool"])

    sys.exit(f"there is no file system {file_system}")


def show(files: cephfs.LibCephFS, directory: str) -> dict[str, bool | int | str]:
    def attribute(name: str) -> str:
        try:
            return str(files.getxattr(directory, name).decode())
        except cephfs.NoData:
            return ""

    try:
        return {"exists": True, "namespace": attribute(NAMESPACE), "limit": int(attribute(LIMIT) or 0)}
    except cephfs.ObjectNotFound:
        return {"exists": False}


def main(verb: str, file_system: str, directory: str, *values: str) -> None:
    cluster = connect()
    pool = metadata_pool(cluster, file_system)

    files = mount(cluster, file_system)
    if verb == "set":
        files.setxattr(directory, LIMIT, values[1].encode(), 0)
        files.setxattr(directory, NAMESPACE, values[0].encode(), 0)

    print(json.dumps(show(files, directory) | {"metadataPool": pool}))


main(*sys.argv[1:])
