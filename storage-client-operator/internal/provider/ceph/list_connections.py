"""Prints the open connections of a share's keys, and whether each has a permanent blocklist entry.

usage: SHARE [images POOL | files FILESYSTEM]

The monitors list each connection with its user. But a connection whose key is gone cannot reconnect to a monitor that
it has lost, and goes on using the other daemons. With the optional arguments, the script also finds such connections,
by the images that they have open or by their mounts.
"""

import contextlib
import json
import sys
from typing import Any

import cephfs  # type: ignore[import-not-found]
import rados  # type: ignore[import-not-found]
import rbd  # type: ignore[import-not-found]
from connection import ask_monitors, connect, json_command, permanently_blocked


def decode_sessions(daemon: str, answer: tuple[int, bytes, str]) -> Any:
    code, output, error_text = answer
    if code != 0:
        sys.exit(f"{daemon} does not list its sessions (error {-code}): {error_text}")

    return json.loads(output)


def address_of(entry: dict[str, Any]) -> str:
    return f"{entry['addr']}/{entry['nonce']}"


def monitor_sessions(cluster: rados.Rados) -> list[tuple[str, str]]:
    """Returns every client's address and user. Each monitor knows only its own sessions, so all are asked."""
    quorum = json.loads(ask_monitors(cluster, "quorum_status"))

    sessions = []
    for name in quorum["quorum_names"]:
        answer = cluster.mon_command(json_command("sessions"), b"", target=name)
        for session in decode_sessions(f"mon.{name}", answer):
            user = session["entity_name"].removeprefix("client.")
            sessions += [(address_of(entry), user) for entry in session["addrs"]["addrvec"]]

    return sessions


def manager_clients(cluster: rados.Rados) -> set[str]:
    """Returns the manager's own connections. They serve every tenant, and may have no monitor session for a moment."""
    clients = json.loads(ask_monitors(cluster, "mgr dump"))["active_clients"]

    return {address_of(entry) for client in clients for entry in client["addrvec"]}


def image_watchers(cluster: rados.Rados, pool_name: str, namespace: str) -> set[str]:
    """Returns the addresses that have an image of the namespace open, including images in the trash."""
    if not cluster.pool_exists(pool_name):
        return set()

    watchers: set[str] = set()
    with cluster.open_ioctx(pool_name) as pool:
        if not rbd.RBD().namespace_exists(pool, namespace):
            return watchers

        pool.set_namespace(namespace)
        images = [*rbd.RBD().list2(pool), *rbd.RBD().trash_list(pool)]

        for listed in images:
            with contextlib.suppress(rbd.ImageNotFound):
                with rbd.Image(pool, image_id=listed["id"], read_only=True) as image:
                    watchers.update(watcher["addr"] for watcher in image.watchers_list())

    return watchers


def ranks_of(cluster: rados.Rados, file_system: str) -> list[int]:
    """Returns the ranks of a file system's metadata servers."""
    dump = json.loads(ask_monitors(cluster, "fs dump"))
    for listed in dump["filesystems"]:
        if listed["mdsmap"]["fs_name"] == file_system:
            return list(listed["mdsmap"]["in"])

    return []


def mounts(cluster: rados.Rados, file_system: str) -> list[tuple[str, str]]:
    """Returns the address and user of each session that a metadata server still serves."""
    files = cephfs.LibCephFS(rados_inst=cluster)
    files.init()

    sessions = []
    try:
        for rank in ranks_of(cluster, file_system):
            server = f"{file_system}:{rank}"
            answer = files.mds_command(server, json_command("session ls"), b"")
            sessions += decode_sessions(f"mds.{server}", answer)
    finally:
        files.shutdown()

    return [
        (address_of(session["entity"]["addr"]), session["client_metadata"].get("entity_id", ""))
        for session in sessions
        if session["state"] in ("open", "stale")
    ]


def main(share: str, volume_kind: str = "", pool_or_file_system: str = "") -> None:
    cluster = connect()

    # The watchers are listed before the sessions. So one that has only just connected is among the sessions, and
    # its user is known.
    watchers: set[str] = set()
    if volume_kind == "images":
        watchers = image_watchers(cluster, pool_or_file_system, share) - manager_clients(cluster)

    mounted: dict[str, str] = {}
    if volume_kind == "files":
        mounted = dict(mounts(cluster, pool_or_file_system))

    sessions = monitor_sessions(cluster)
    blocked = permanently_blocked(cluster)

    users_by_address: dict[str, str] = {}
    for address, user in [*mounted.items(), *sessions]:
        if user.startswith(share + "-"):
            users_by_address[address] = user

    # A watcher that no monitor knows is listed without a user. One that a monitor knows under a name that is not
    # the share's belongs to an administrator or to the manager, and is left out.
    known_to_monitors = {address for address, _ in sessions}
    for address in watchers - known_to_monitors:
        users_by_address[address] = ""

    connections = []
    for address, user in sorted(users_by_address.items()):
        # A mount counts as blocked only once its metadata server has closed the session.
        is_blocked = address in blocked and address not in mounted
        connections.append({"address": address, "user": user, "blocked": is_blocked})

    print(json.dumps(connections))


main(*sys.argv[1:])
