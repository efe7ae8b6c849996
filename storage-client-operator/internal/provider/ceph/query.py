"""Prints the monitors' answer to a command without arguments.

usage: COMMAND

It is for polling. The program ceph takes several times the processor time, since it first fetches and
parses the description of every command.
"""

import sys

from connection import ask_monitors, connect

print(ask_monitors(connect(), sys.argv[1]))
