"""Python compiled by Numba once, kept as machine code, and from then on loaded without Numba.

Numba's own cache would cost each run the import of Numba, and misses a change to a called file.
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from .cache import cached

_PROGRAM = (
    f"import sys; sys.path[:] = sys.argv[2:]; from {__package__}.compiler import main; main()"
)


def compiling_is_off() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


class MachineCode:
    """The `ENTRY_POINTS` of a module. Raises ImportError if they cannot be compiled.

    `notice` is printed if the cache does not have them. They last as long as this object does.
    """

    def __init__(self, name: str, module: str, sources: Iterable[Path], notice: str = "") -> None:
        import llvmlite.binding as llvm

        code = cached(f"{name}-{_fingerprint(sources)}.o", lambda: _compile(module, notice))
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def entry(self, name: str, arrays: int, numbers: int) -> Callable[..., int]:
        # ctypes lets go of the GIL for the call, so threads can use every core.
        parameters = [ctypes.c_void_p] * arrays + [ctypes.c_int64] * numbers
        address = self._engine.get_function_address(name)
        return ctypes.CFUNCTYPE(ctypes.c_int64, *parameters)(address)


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


def _fingerprint(sources: Iterable[Path]) -> str:
    import llvmlite
    import llvmlite.binding as llvm

    digest = hashlib.sha256(
        repr((llvmlite.__version__, llvm.get_process_triple(), _processor())).encode()
    )
    for path in *sorted(sources), Path(__file__).with_name("compiler.py"):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


def _compile(module: str, notice: str) -> bytes:
    if notice:
        print(notice, file=sys.stderr, flush=True)
    done = subprocess.run(
        [sys.executable, "-P", "-c", _PROGRAM, module, *sys.path],
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ImportError(f"it cannot be compiled: {reason or f'status {done.returncode}'}")
    return done.stdout
