"""The number of CPU cores that this process can keep busy."""

import math
import os
from functools import cache
from pathlib import Path

_CGROUP_ROOT = Path("/sys/fs/cgroup")
# The files with a container's CPU quota and period, in cgroup versions 2 and 1.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


@cache
def count_usable_cores(cgroup_root: Path = _CGROUP_ROOT) -> int:
    """Return the process's CPU count, limited by the container quota under `cgroup_root`."""
    core_count = os.process_cpu_count() or 1
    for names in _QUOTA_FILES:
        try:
            quota, period = " ".join((cgroup_root / name).read_text() for name in names).split()
        except OSError:
            continue
        if quota.isdigit():  # "max" and "-1" mean no limit
            return min(core_count, math.ceil(int(quota) / int(period)))
    return core_count
