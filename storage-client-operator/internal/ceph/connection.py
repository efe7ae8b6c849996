"""Connects to Ceph as its own commands would. The other scripts import it."""

import json
import os
import sys

import rados  # type: ignore[import-not-found]


def connect() -> rados.Rados:
    # Unlike the commands, the library does not take its user from CEPH_ARGS.
    given = os.environ.get("CEPH_ARGS", "").split()
    user = given[given.index("--id") + 1] if "--id" in given else None

    cluster = rados.Rados(conffile="", rados_id=user)
    cluster.conf_parse_env()
    # The key's caps decide, and not the Unix user that this process happens to have.
    cluster.conf_set("client_permissions", "false")
    cluster.connect()

    return cluster


def ask_monitors(cluster: rados.Rados, command: str) -> str:
    """Returns their answer as JSON, and ends the script if they refuse."""
    code, output, complaint = cluster.mon_command(json.dumps({"prefix": command, "format": "json"}), b"")
    if code != 0:
        sys.exit(complaint)

    return str(output.decode())
