"""Prints the monitors' answer to a command without arguments.

usage: COMMAND

The provider polls with this script. The program ceph would take several times the processor time, because it first
fetches and parses the description of every command.
"""

import sys

from connection import ask_monitors, connect


def main(command: str) -> None:
    cluster = connect()
    print(ask_monitors(cluster, command))


main(*sys.argv[1:])
