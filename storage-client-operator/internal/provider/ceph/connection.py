"""Connects to Ceph as its own commands would. The other scripts import it."""

import atexit
import datetime
import json
import os
import sys

import cephfs  # type: ignore[import-not-found]
import rados  # type: ignore[import-not-found]

# Ceph's own entries in the blocklist last an hour, after which the connection works again.
LASTING = datetime.timedelta(days=365)

# Tenants choose their volumes' sizes. The sum over a consumer's hundred shares has to fit into 63 bits.
LARGEST_SIZE = 1 << 56


def connect() -> rados.Rados:
    # Unlike the commands, the library does not take its user from CEPH_ARGS.
    given = os.environ.get("CEPH_ARGS", "").split()
    user = given[given.index("--id") + 1] if "--id" in given else None

    cluster = rados.Rados(conffile="", rados_id=user)
    cluster.conf_parse_env()
    # The key's caps decide, and not the Unix user that this process happens to have.
    cluster.conf_set("client_permissions", "false")
    cluster.connect()
    # Otherwise the library's threads run on while the process unloads their code, and may crash it.
    atexit.register(cluster.shutdown)

    return cluster


def mount(cluster: rados.Rados, file_system: str) -> cephfs.LibCephFS:
    files = cephfs.LibCephFS(rados_inst=cluster)
    files.mount(filesystem_name=file_system)
    atexit.register(files.shutdown)

    return files


def ask_monitors(cluster: rados.Rados, command: str) -> str:
    """Returns their answer as JSON, and ends the script if they refuse."""
    code, output, complaint = cluster.mon_command(json.dumps({"prefix": command, "format": "json"}), b"")
    if code != 0:
        sys.exit(complaint)

    return str(output.decode())


def blocked_for_good(cluster: rados.Rados) -> set[str]:
    # The ranges follow as a second JSON value.
    entries, _ = json.JSONDecoder().raw_decode(ask_monitors(cluster, "osd blocklist ls").strip())
    horizon = (datetime.datetime.now(datetime.timezone.utc) + LASTING).date().isoformat()

    return {entry["addr"] for entry in entries if entry["until"] > horizon}
