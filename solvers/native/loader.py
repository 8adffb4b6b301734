"""Loads a kernel as machine code, compiling it if the cache lacks it, or as plain Python.

Numba's own cache would cost each run the import of Numba, and misses a change to a called file.
"""

from __future__ import annotations

import ctypes
import hashlib
import json
import os
import re
import sys
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from .cache import cached, read_cached

Declaration = Callable[[], Sequence[Callable[..., int]]]
"""Returns a kernel's entry points, and is named after it. Only the compiler and plain runs call it,
so a kernel whose files import Numba imports them inside this function."""

_REFUSED = 3
_HERE = Path(__file__).parent
_IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


class Kernel(SimpleNamespace):
    """Has an attribute for each entry point, which is valid as long as this object lives."""

    compiled: bool
    pointer: Callable[[Any], Any]
    """Turns a contiguous array into an argument. The caller must keep the array alive."""


def compiling_is_off() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def is_compiled(declaration: Declaration) -> bool:
    """Whether `load_kernel` would give machine code without waiting for the compiler."""
    return not compiling_is_off() and read_cached(_file_name(declaration)) is not None


@cache
def load_kernel(declaration: Declaration, compiled: bool = True, *, quiet: bool = False) -> Kernel:
    """Raises ImportError if it cannot be compiled. Unless `quiet`, compiling prints a notice."""
    if not compiled or compiling_is_off():
        entries = {function.__name__: function for function in declaration()}
        return Kernel(compiled=False, pointer=_flat, **entries)
    import llvmlite.binding as llvm

    name = declaration.__name__
    notice = f"compiling the {name.replace('_', ' ')} for this processor; that is needed only once"
    header, _, code = cached(
        _file_name(declaration),
        lambda: _compile(
            f"{declaration.__module__}:{name}", f"puzzlebench: {notice}" * (not quiet)
        ),
    ).partition(b"\n")
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    kernel = Kernel(compiled=True, pointer=_address, _engine=engine)
    for entry, is_array in json.loads(header).items():
        # ctypes releases the GIL for the call, so threads can use every core.
        parameters = [ctypes.c_void_p if each else ctypes.c_int64 for each in is_array]
        address = engine.get_function_address(entry)
        setattr(kernel, entry, ctypes.CFUNCTYPE(ctypes.c_int64, *parameters)(address))
    return kernel


def _flat(values: Any) -> Any:
    return values if isinstance(values, array | bytes) else memoryview(values.reshape(-1))


def _address(values: Any) -> int | bytes:
    if isinstance(values, array):
        return values.buffer_info()[0]
    return values if isinstance(values, bytes) else values.ctypes.data


def sources_of(declaration: Declaration) -> list[Path]:
    """The declaration's file, and all outside this folder that it reaches by relative imports."""
    found = [Path(sys.modules[declaration.__module__].__file__ or "")]
    for path in found:  # it grows as we go
        for dots, module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
            base = path.parents[len(dots) - 1].joinpath(*module.split("."))
            for name in re.findall(r"\w+", names) if base.is_dir() else [""]:
                homes = f"{base / name}.py", base / name / "__init__.py", base / "__init__.py"
                home = Path(next(filter(os.path.isfile, homes), path))
                if home not in found and home.parent != _HERE:
                    found.append(home)
    return found


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(name, features, opt=3, jit=True)


def _processor() -> tuple[str, str]:
    """The processor's name and features. Numba's settings can name an older one."""
    import llvmlite.binding as llvm

    name = os.environ.get("NUMBA_CPU_NAME")
    own = "" if name else llvm.get_host_cpu_features().flatten()
    features = os.environ.get("NUMBA_CPU_FEATURES", own)
    if os.environ.get("NUMBA_ENABLE_AVX", "").strip() == "0" and "x86" in llvm.get_process_triple():
        features = f"{features},-avx".lstrip(",")  # last, it turns off all that builds on AVX too
    return name or llvm.get_host_cpu_name(), features


def _file_name(declaration: Declaration) -> str:
    return f"{declaration.__name__}-{_fingerprint(declaration)}.o"


def _fingerprint(declaration: Declaration) -> str:
    import llvmlite
    import llvmlite.binding as llvm

    digest = hashlib.sha256(
        repr((llvmlite.__version__, llvm.get_process_triple(), _processor())).encode()
    )
    for path in *sources_of(declaration), *sorted(_HERE.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


def _compile(declaration: str, notice: str) -> bytes:
    from ..runner.launcher import Child
    from ..runner.program import describe_exit

    if notice:
        print(notice, file=sys.stderr, flush=True)
    # The code is kept for later runs, so only the settings in its fingerprint may shape it.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    environment["NUMBA_CPU_NAME"], environment["NUMBA_CPU_FEATURES"] = _processor()
    ours, theirs = os.pipe()
    with open(ours, "rb") as pipe:
        with open(theirs, "wb"):
            child = Child(
                _run_compiler,
                declaration,
                theirs,
                fds=[theirs],
                environment=environment,
                new_session=False,
            )
        try:
            reply, status = pipe.read(), child.process.wait()
        finally:
            child.kill()
    if status or not reply:
        reason = reply.decode(errors="replace") if status == _REFUSED else describe_exit(status)
        raise ImportError(f"it cannot be compiled: {reason}")
    return reply


def _run_compiler(name: str, channel: int) -> None:
    """The main function of the compiler's process, which alone imports Numba.

    The code, or the reason why there is none, goes to a pipe of its own. What is printed is lost.
    """
    from pkgutil import resolve_name

    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    with open(channel, "wb") as pipe:
        try:
            from .compiler import compile_kernel

            declaration = resolve_name(name)
            pipe.write(compile_kernel(declaration(), sources_of(declaration), target_machine()))
        except Exception as error:
            reason = " ".join(f"{type(error).__name__}: {error}".split())
            pipe.write(reason[:500].encode(errors="replace"))
            sys.exit(_REFUSED)
