"""Loads the compiled part, and leaves the process as it was."""

import importlib
import os

# This comes first, to refuse a processor on which the other would crash.
importlib.import_module("._processor", __package__)

if hasattr(os, "sched_getaffinity"):
    # Under OMP_PROC_BIND, libgomp pins this thread as it loads, and children would inherit that.
    _cpus = os.sched_getaffinity(0)
    importlib.import_module("._core", __package__)
    os.sched_setaffinity(0, _cpus)
