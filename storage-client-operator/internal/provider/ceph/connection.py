"""Connects to Ceph in the same way as Ceph's own commands. The other scripts import this module."""

import atexit
import datetime
import json
import os
import sys

import cephfs  # type: ignore[import-not-found]
import rados  # type: ignore[import-not-found]

# A blocklist entry counts as permanent if it lasts longer than this. The entries that Ceph adds itself last an hour,
# after which the connection works again.
PERMANENT_AFTER = datetime.timedelta(days=365)

# Tenants choose their volumes' sizes. This cap keeps the sum over a consumer's hundred shares within 63 bits.
MAX_PROVISIONED_BYTES = 1 << 56


def user_from_environment() -> str | None:
    """Returns the value of --id in CEPH_ARGS. Ceph's commands read it by themselves, but the library does not."""
    arguments = os.environ.get("CEPH_ARGS", "").split()
    if "--id" not in arguments:
        return None

    return arguments[arguments.index("--id") + 1]


def connect() -> rados.Rados:
    cluster = rados.Rados(conffile="", rados_id=user_from_environment())
    cluster.conf_parse_env()

    # Access must depend on the key's caps, and not on the Unix user of this process.
    cluster.conf_set("client_permissions", "false")
    cluster.connect()

    # Without a shutdown, the library's threads run on while the process unloads their code, and may crash it.
    atexit.register(cluster.shutdown)

    return cluster


def mount(cluster: rados.Rados, file_system: str) -> cephfs.LibCephFS:
    files = cephfs.LibCephFS(rados_inst=cluster)
    files.mount(filesystem_name=file_system)
    atexit.register(files.shutdown)

    return files


def json_command(command: str) -> str:
    """Encodes a command without arguments, and asks for its answer as JSON."""
    return json.dumps({"prefix": command, "format": "json"})


def ask_monitors(cluster: rados.Rados, command: str) -> str:
    """Returns the monitors' answer as JSON text. It ends the script if they refuse the command."""
    code, output, error_text = cluster.mon_command(json_command(command), b"")
    if code != 0:
        sys.exit(error_text)

    return str(output.decode())


def permanently_blocked(cluster: rados.Rados) -> set[str]:
    """Returns the addresses that have a permanent entry in the blocklist."""
    # The answer has two JSON values: the single addresses, and then the ranges.
    answer = ask_monitors(cluster, "osd blocklist ls").strip()
    entries, _ = json.JSONDecoder().raw_decode(answer)

    # Dates in ISO format can be compared as text.
    now = datetime.datetime.now(datetime.timezone.utc)
    threshold = (now + PERMANENT_AFTER).date().isoformat()

    return {entry["addr"] for entry in entries if entry["until"] > threshold}
