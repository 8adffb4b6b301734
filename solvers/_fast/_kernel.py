"""The kernel's entry points, as machine code from the cache or as plain Python.

Numba's own cache would cost each run the import of Numba, and misses a change to a called file.
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .._cache import cached

_COMPILING = "puzzlebench: compiling the fast backend for this processor; that is needed only once"
_PROGRAM = (
    f"import sys; sys.path[:] = sys.argv[1:]; from {__package__}._compile import main; main()"
)


class Kernel(NamedTuple):
    scan: Callable[..., int]
    search: Callable[..., int]
    check: Callable[..., int]
    pointer: Callable[[Any], Any]
    """A contiguous array, as the entry points take it. The caller keeps the array alive."""
    rounds: int
    """As many rounds of search as take a few milliseconds."""
    engine: object = None
    """It owns the machine code."""


@cache
def load_kernel(compiled: bool = True) -> Kernel:
    """Raises ImportError if it cannot be compiled."""
    if not compiled or os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        from ._compile import ENTRY_POINTS

        return Kernel(*ENTRY_POINTS, lambda array: memoryview(array.reshape(-1)), rounds=2)

    import llvmlite.binding as llvm

    code = cached(f"fast-{_fingerprint()}.o", _compile)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()

    def entry(name: str, arrays: int, numbers: int) -> Callable[..., int]:
        # ctypes lets go of the GIL for the call, so threads can use every core.
        parameters = [ctypes.c_void_p] * arrays + [ctypes.c_int64] * numbers
        return ctypes.CFUNCTYPE(ctypes.c_int64, *parameters)(engine.get_function_address(name))

    entries = entry("scan", 5, 1), entry("search", 8, 6), entry("check", 4, 1)
    return Kernel(*entries, lambda array: array.ctypes.data, rounds=10_000, engine=engine)


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(name, features, opt=3, jit=True)


def _processor() -> tuple[str, str]:
    """Its name and features. Numba's settings can name a lesser one."""
    import llvmlite.binding as llvm

    name = os.environ.get("NUMBA_CPU_NAME")
    own = "" if name else llvm.get_host_cpu_features().flatten()
    return name or llvm.get_host_cpu_name(), os.environ.get("NUMBA_CPU_FEATURES", own)


def _fingerprint() -> str:
    import llvmlite
    import llvmlite.binding as llvm

    digest = hashlib.sha256(
        repr((llvmlite.__version__, llvm.get_process_triple(), _processor())).encode()
    )
    for path in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


def _compile() -> bytes:
    print(_COMPILING, file=sys.stderr, flush=True)
    done = subprocess.run(
        [sys.executable, "-P", "-c", _PROGRAM, *sys.path],
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ImportError(f"it cannot be compiled: {reason or f'status {done.returncode}'}")
    return done.stdout
