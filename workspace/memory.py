"""A cap on the memory of a process that was started to do something risky."""

import sys
from pathlib import Path


def limit_memory(allowance: int | None) -> None:
    """Counted from what is mapped already, which grows with the number of cores. Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        mapped = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        most = resource.getrlimit(resource.RLIMIT_DATA)[1]
        wanted = most if allowance is None else mapped + allowance
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if most < 0 else min(wanted, most), most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
