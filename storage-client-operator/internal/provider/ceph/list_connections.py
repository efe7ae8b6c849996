"""Prints the open connections of a share's keys, and whether each is on the blocklist for good.

usage: SHARE [images POOL | files FILESYSTEM]

The monitors know every connection by its user. But one whose key is gone cannot return to a monitor that it
has lost, and goes on using the other daemons. The further arguments have it looked for by what it holds.
"""

import contextlib
import json
import sys
from typing import Any

import cephfs  # type: ignore[import-not-found]
import rados  # type: ignore[import-not-found]
import rbd  # type: ignore[import-not-found]
from connection import ask_monitors, blocked_for_good, connect


def command(prefix: str) -> str:
    return json.dumps({"prefix": prefix, "format": "json"})


def decode(daemon: str, answer: tuple[int, bytes, str]) -> Any:
    code, output, complaint = answer
    if code != 0:
        sys.exit(f"{daemon} does not list its sessions (error {-code}): {complaint}")

    return json.loads(output)


def address_of(entry: dict[str, Any]) -> str:
    return f"{entry['addr']}/{entry['nonce']}"


def monitor_sessions(cluster: rados.Rados) -> list[tuple[str, str]]:
    """Returns every client's address and user. Each monitor knows only its own."""
    sessions = []
    for name in json.loads(ask_monitors(cluster, "quorum_status"))["quorum_names"]:
        for session in decode(f"mon.{name}", cluster.mon_command(command("sessions"), b"", target=name)):
            user = session["entity_name"].removeprefix("client.")
            sessions += [(address_of(entry), user) for entry in session["addrs"]["addrvec"]]

    return sessions


def manager_clients(cluster: rados.Rados) -> set[str]:
    """These serve every tenant, and may be without a monitor for a moment."""
    clients = json.loads(ask_monitors(cluster, "mgr dump"))["active_clients"]

    return {address_of(entry) for client in clients for entry in client["addrvec"]}


def image_watchers(cluster: rados.Rados, pool_name: str, namespace: str) -> set[str]:
    if not cluster.pool_exists(pool_name):
        return set()

    watchers: set[str] = set()
    with cluster.open_ioctx(pool_name) as pool:
        if not rbd.RBD().namespace_exists(pool, namespace):
            return watchers

        pool.set_namespace(namespace)
        for listed in [*rbd.RBD().list2(pool), *rbd.RBD().trash_list(pool)]:
            with contextlib.suppress(rbd.ImageNotFound), rbd.Image(pool, image_id=listed["id"], read_only=True) as image:
                watchers.update(watcher["addr"] for watcher in image.watchers_list())

    return watchers


def ranks_of(cluster: rados.Rados, file_system: str) -> list[int]:
    for each in json.loads(ask_monitors(cluster, "fs dump"))["filesystems"]:
        if each["mdsmap"]["fs_name"] == file_system:
            return list(each["mdsmap"]["in"])

    return []


def mounts(cluster: rados.Rados, file_system: str) -> list[tuple[str, str]]:
    """Returns the address and user of each session that a metadata server still serves."""
    files = cephfs.LibCephFS(rados_inst=cluster)
    files.init()

    sessions = []
    try:
        for rank in ranks_of(cluster, file_system):
            server = f"{file_system}:{rank}"
            sessions += decode(f"mds.{server}", files.mds_command(server, command("session ls"), b""))
    finally:
        files.shutdown()

    return [
        (address_of(session["entity"]["addr"]), session["client_metadata"].get("entity_id", ""))
        for session in sessions
        if session["state"] in ("open", "stale")
    ]


def main(share: str, holding: str = "", where: str = "") -> None:
    cluster = connect()

    # Watchers are listed first, so that one which has only just connected is among the sessions.
    watchers = image_watchers(cluster, where, share) - manager_clients(cluster) if holding == "images" else set()
    mounted = dict(mounts(cluster, where)) if holding == "files" else {}
    sessions = monitor_sessions(cluster)
    blocked = blocked_for_good(cluster)

    users = {address: user for address, user in [*mounted.items(), *sessions] if user.startswith(share + "-")}
    # A watcher that a monitor knows under another name is an administrator's, or the manager's.
    users |= dict.fromkeys(watchers - {address for address, _ in sessions}, "")

    connections = [
        {"address": address, "user": user, "blocked": address in blocked and address not in mounted}
        for address, user in sorted(users.items())
    ]
    print(json.dumps(connections))


main(*sys.argv[1:])
