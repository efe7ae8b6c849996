"""Puts connections on the blocklist, and ends once every OSD knows of it.

usage: ADDRESS...
"""

import concurrent.futures
import errno
import json
import sys
import time

import rados  # type: ignore[import-not-found]
from connection import ask_monitors, blocked_for_good, connect

# An OSD keeps a blocklisted connection open, and serves it again once the entry expires. So the entry has to
# outlast the process. It names that process by its nonce, and is in nobody else's way.
LIFETIME_SECONDS = 5 * 365 * 24 * 3600.0

AT_ONCE = 64


def change_blocklist(cluster: rados.Rados, **arguments: str | float) -> None:
    code, _, complaint = cluster.mon_command(json.dumps({"prefix": "osd blocklist", **arguments}), b"")
    if code != 0:
        sys.exit(complaint)


def block(cluster: rados.Rados, address: str) -> None:
    # Adding an address that is listed already would leave it its earlier expiry.
    change_blocklist(cluster, blocklistop="rm", addr=address)
    change_blocklist(cluster, blocklistop="add", addr=address, expire=LIFETIME_SECONDS)


def await_map(cluster: rados.Rados, osd: int, epoch: int) -> None:
    while True:
        code, output, complaint = cluster.osd_command(osd, json.dumps({"prefix": "status", "format": "json"}), b"")
        # One that has gone down gets the map before it serves again.
        if code == -errno.ENXIO:
            return
        if code != 0:
            sys.exit(f"osd.{osd} does not tell its status (error {-code}): {complaint}")
        if json.loads(output)["newest_map"] >= epoch:
            return

        time.sleep(0.1)


def main(*addresses: str) -> None:
    cluster = connect()
    unblocked = set(addresses) - blocked_for_good(cluster)

    # The monitors commit changes that arrive together in one map.
    with concurrent.futures.ThreadPoolExecutor(AT_ONCE) as threads:
        list(threads.map(lambda address: block(cluster, address), unblocked))

    osd_map = json.loads(ask_monitors(cluster, "osd dump"))
    running = [osd["osd"] for osd in osd_map["osds"] if osd["up"]]
    with concurrent.futures.ThreadPoolExecutor(AT_ONCE) as threads:
        list(threads.map(lambda osd: await_map(cluster, osd, osd_map["epoch"]), running))


main(*sys.argv[1:])
