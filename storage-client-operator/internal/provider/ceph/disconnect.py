"""Puts connections on the blocklist, and waits until every OSD has the new list.

usage: ADDRESS...
"""

import concurrent.futures
import errno
import json
import sys
import time

import rados  # type: ignore[import-not-found]
from connection import ask_monitors, connect, json_command, permanently_blocked

# An OSD keeps a blocklisted connection open, and serves it again once the entry expires. So the entry has to
# outlast the client's process. It names that process by its nonce, so it affects no other client.
LIFETIME_SECONDS = 5 * 365 * 24 * 3600.0

MAX_THREADS = 64
POLL_SECONDS = 0.1


def change_blocklist(cluster: rados.Rados, **arguments: str | float) -> None:
    command = json.dumps({"prefix": "osd blocklist", **arguments})
    code, _, error_text = cluster.mon_command(command, b"")
    if code != 0:
        sys.exit(error_text)


def block(cluster: rados.Rados, address: str) -> None:
    # The address is removed first, because adding one that is already listed keeps its earlier expiry.
    change_blocklist(cluster, blocklistop="rm", addr=address)
    change_blocklist(cluster, blocklistop="add", addr=address, expire=LIFETIME_SECONDS)


def await_map(cluster: rados.Rados, osd: int, epoch: int) -> None:
    """Waits until an OSD has the OSD map of that epoch, which contains the blocklist."""
    while True:
        code, output, error_text = cluster.osd_command(osd, json_command("status"), b"")

        # This OSD has gone down. It gets the current map before it serves again.
        if code == -errno.ENXIO:
            return
        if code != 0:
            sys.exit(f"osd.{osd} does not report its status (error {-code}): {error_text}")

        if json.loads(output)["newest_map"] >= epoch:
            return

        time.sleep(POLL_SECONDS)


def main(*addresses: str) -> None:
    cluster = connect()
    unblocked = set(addresses) - permanently_blocked(cluster)

    # The addresses are blocked in parallel, because the monitors commit changes that arrive together in one map.
    # Reading the results with list() raises any error from a thread.
    with concurrent.futures.ThreadPoolExecutor(MAX_THREADS) as threads:
        list(threads.map(lambda address: block(cluster, address), unblocked))

    osd_map = json.loads(ask_monitors(cluster, "osd dump"))
    running = [osd["osd"] for osd in osd_map["osds"] if osd["up"]]

    with concurrent.futures.ThreadPoolExecutor(MAX_THREADS) as threads:
        list(threads.map(lambda osd: await_map(cluster, osd, osd_map["epoch"]), running))


main(*sys.argv[1:])
