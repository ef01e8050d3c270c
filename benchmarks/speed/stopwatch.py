"""`stopwatch.py DESCRIPTOR COMMAND...` runs a command, and writes what it cost to that open file.

A process inherits the peak memory of the one that starts it, so that has to be one as small as this.
"""

import os
import sys
import time

report, *command = sys.argv[1:]
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
cost = usage.ru_utime + usage.ru_stime, time.perf_counter() - began, usage.ru_maxrss / 1024
os.write(int(report), " ".join(map(str, cost)).encode())
sys.exit(os.waitstatus_to_exitcode(status))
