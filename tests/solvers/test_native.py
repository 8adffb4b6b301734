"""The kernel loader and the cache."""

import importlib
import platform
import subprocess
import sys
from array import array

import pytest

from puzzlebench.solvers.backends.alphabeta.kernel import alphabeta_kernel
from puzzlebench.solvers.backends.fast.kernel import fast_kernel
from puzzlebench.solvers.native.cache import cached
from puzzlebench.solvers.native.loader import load_kernel, sources_of, target_machine
from support import is_running, wait_until

TOY = {
    "__init__.py": "",
    "kernel.py": "def toy_kernel():\n    from .loop import total\n\n    return [total]\n",
    "loop.py": (
        "from typing import Annotated, Any\n"
        "from .parts import (\n    scaling,\n)\n"
        "def total(count: int, values: Annotated[Any, 'int32']) -> int:\n"
        "    result = 0\n"
        "    for index in range(count):\n"
        "        result += scaling.scaled(values[index])\n"
        "    return result\n"
    ),
    "parts/__init__.py": "",
    "parts/scaling.py": "from ..sizes import FACTOR\ndef scaled(n):\n    return FACTOR * n\n",
    "sizes.py": "FACTOR = 2\n",
    "unused.py": "",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "toy_package"
    (folder / "parts").mkdir(parents=True)
    for name, text in TOY.items():
        (folder / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return folder


def load_toy(folder):
    code = (
        "from array import array; from toy_package.kernel import toy_kernel\n"
        "from puzzlebench.solvers.native.loader import load_kernel\n"
        "kernel, values = load_kernel(toy_kernel), array('i', [3, 4])\n"
        "print(kernel.total(2, kernel.pointer(values)))"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", code], cwd=folder.parent, **pipes)


def test_what_is_printed_while_compiling_is_not_taken_for_code(folder, monkeypatch):
    (folder / "sizes.py").write_text("import os\nos.write(1, b'noise\\n')\nFACTOR = 2\n")
    monkeypatch.setenv("NUMBA_DUMP_BYTECODE", "1")
    assert load_toy(folder).communicate()[0] == "14\n"
    assert load_toy(folder).communicate() == ("14\n", "")


def test_a_failed_compile_gives_its_reason_and_caches_nothing(folder):
    (folder / "sizes.py").write_text("raise ValueError('no size')")
    assert "it cannot be compiled: ValueError: no size" in load_toy(folder).communicate()[1]
    assert not list(folder.parent.glob("puzzlebench/*"))


def test_the_compiler_dies_with_its_parent(folder):
    stall = "import os, time\nos.mkdir(f'compiler-{os.getpid()}')\ntime.sleep(100)\n"
    (folder / "sizes.py").write_text(stall)
    with load_toy(folder) as parent:
        [mark] = wait_until(lambda: list(folder.parent.glob("compiler-*")), 90)
        parent.kill()
    wait_until(lambda: not is_running(int(mark.name.partition("-")[2])))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="AVX is x86's")
def test_avx_can_be_turned_off(monkeypatch):
    import llvmlite.binding as llvm

    def assembly():
        code = "define <8 x i32> @f(<8 x i32> %a) {\n%b = mul <8 x i32> %a, %a\nret <8 x i32> %b\n}"
        return target_machine().emit_assembly(llvm.parse_assembly(code))

    monkeypatch.setenv("NUMBA_CPU_NAME", "haswell")
    monkeypatch.setenv("NUMBA_CPU_FEATURES", "+avx2,+fma")
    monkeypatch.delenv("NUMBA_ENABLE_AVX", raising=False)
    assert "vpmulld" in assembly()
    monkeypatch.setenv("NUMBA_ENABLE_AVX", "0")
    assert "pmulld" in assembly() and "vpmulld" not in assembly()


@pytest.mark.slow
def test_a_kernel_is_compiled_again_just_when_a_file_that_it_uses_changes(folder, capfd):
    declaration, values = (
        importlib.import_module("toy_package.kernel").toy_kernel,
        array("i", [3, 4]),
    )

    def run(compiled=True):
        kernel = load_kernel.__wrapped__(declaration, compiled)
        return kernel.total(2, kernel.pointer(values)), "compiling" in capfd.readouterr().err

    assert run() == (14, True)
    (folder / "unused.py").write_text("x = 1\n")
    assert run() == (14, False)
    (folder / "sizes.py").write_text("FACTOR = 10\n")
    assert run() == (70, True)
    assert run(compiled=False) == (70, False)


@pytest.mark.parametrize("declaration", [fast_kernel, alphabeta_kernel])
def test_the_hashed_files_are_those_that_python_imports(declaration):
    code = (
        f"import sys; from {declaration.__module__} import {declaration.__name__} as kernel\n"
        "before = set(sys.modules); kernel()\n"
        "for name in set(sys.modules) - before:\n"
        "    if name.startswith('puzzlebench.'): print(sys.modules[name].__file__)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert sorted(imported) == sorted(map(str, sources_of(declaration)[1:]))


def test_the_cache_is_where_the_environment_says(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    for variable, below in ("HOME", ".cache"), ("XDG_CACHE_HOME", ""), ("NUMBA_CACHE_DIR", ""):
        monkeypatch.setenv(variable, str(tmp_path / variable))
        assert cached("x", variable.encode) == variable.encode()
        assert (tmp_path / variable / below / "puzzlebench/x").exists()


def test_a_damaged_or_unwritable_cache_does_no_harm(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert [cached("x", lambda n=n: n) for n in (b"1", b"2")] == [b"1", b"1"]
    [stored] = tmp_path.glob("puzzlebench-cache-*/x")
    stored.write_bytes(stored.read_bytes()[:-1])
    assert [cached("x", lambda n=n: n) for n in (b"3", b"4")] == [b"3", b"3"]
    stored.parent.chmod(0o777)  # anyone could have put code there
    assert [cached("x", lambda n=n: n) for n in (b"5", b"6")] == [b"5", b"6"]
