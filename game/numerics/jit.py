"""How kernels are compiled and cached.

No fastmath, so every CPU gives the same bits. No reference counting either: a kernel cannot
allocate, and pays nothing to pass arrays on.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import shutil
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba import extending
from numba.core import caching

from game.numerics.compiler import KernelCompiler, PartCompiler, StageCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_KEPT_SECONDS = 30 * 24 * 3600
# A kernel takes only types from any other layer: no function and no constant.
_IMPORT = re.compile(
    r"^from game\.((?:base|components|numerics|storage|systems|render)[\w.]*) import (\([^)]*|.*)",
    re.MULTILINE,
)
_PART_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": PartCompiler}


def kernel(function: Function) -> Function:
    """Compile a function that only Python calls. It runs without the GIL, and is cached on disk."""
    dispatcher = numba.njit(**_OPTIONS, pipeline_class=KernelCompiler)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


@functools.cache
def completion_mark() -> Path:
    """A folder in the cache, which exists once every kernel of these sources has been compiled."""
    digest = hashlib.blake2b(f"{numba.__version__} {sys.version}".encode(), digest_size=8)
    for path in sorted(_PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return _cache_folder(f"complete-{digest.hexdigest()}")


def inline(function: Function) -> Function:
    """Compile a small function into the kernels that call it. Python cannot call it."""
    return cast(Function, numba.njit(**_PART_OPTIONS, forceinline=True)(function))


def routine(function: Function) -> Function:
    """Compile a large or seldom-run function that only kernels call."""
    return cast(Function, numba.njit(**_PART_OPTIONS)(function))


def stage(function: Function) -> Function:
    """A routine that is never inlined: a kernel of many is slow to optimise as one function."""
    options = _PART_OPTIONS | {"pipeline_class": StageCompiler, "forceinline": False}
    return cast(Function, numba.njit(**options)(function))


def portable(function: Function) -> Function:
    """Like `inline`, but Python can call it too, uncompiled, and gets the same bits."""
    return cast(Function, extending.register_jitable(**_PART_OPTIONS, forceinline=True)(function))


@functools.cache
def _read_module(path: Path) -> tuple[bytes, list[Path]]:
    """A module's source, and the modules that it imports from the layers that kernels draw on."""
    source, imported = path.read_bytes(), []
    for package, names in _IMPORT.findall(source.decode()):
        home = _PACKAGE.joinpath(*package.split("."))
        imported += [home, home / "__init__", *(home / name for name in re.findall(r"\w+", names))]
    return source, [file for each in imported if (file := each.with_suffix(".py")).is_file()]


@functools.cache
def _sources_digest(module: Path) -> str:
    """Covers all that a kernel may inline: its own module, and those that it imports in turn.

    numba's own cache looks at the kernel's file alone, and runs stale code when a function
    inlined from another file changes.
    """
    found, waiting = {module}, [module]
    while waiting:
        new = set(_read_module(waiting.pop())[1]) - found
        found |= new
        waiting += new
    digest = hashlib.blake2b(f"{numba.__version__} {sys.version}".encode(), digest_size=8)
    for path in sorted(found):
        digest.update(_read_module(path)[0])
    return digest.hexdigest()


@functools.cache
def _cache_root() -> Path:
    """It is cleared of the kernels that have not been used for a month."""
    chosen = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("spindrift", False)
    root = Path(chosen).absolute() / "spindrift-kernels"
    with contextlib.suppress(OSError):
        for folder in root.iterdir():
            if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(folder)
    return root


@functools.cache
def _cache_folder(digest: str) -> Path:
    folder = _cache_root() / digest
    with contextlib.suppress(OSError):
        os.utime(folder)
    return folder


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], source: str) -> None:
        self._py_file = source
        self._line = function.__code__.co_firstlineno
        self._digest = _sources_digest(Path(source))

    def get_cache_path(self) -> str:
        return str(_cache_folder(self._digest))

    def get_source_stamp(self) -> str:
        return self._digest

    def get_disambiguator(self) -> str:
        return str(self._line)

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator":
        return cls(function, source)


class _CacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Machine code that is damaged in place still unpickles, and crashes when it runs."""

    def _save_data(self, name: str, data: Any) -> None:
        code = self._dump(data)
        super()._save_data(name, (zlib.crc32(code), code))

    def _load_data(self, name: str) -> Any:
        checksum, code = super()._load_data(name)
        return pickle.loads(code) if zlib.crc32(code) == checksum else None


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A cache that is damaged or cannot be written only costs the time to compile."""

    _impl_class = _CacheImpl

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Without numba's first step, which imports its whole library of functions to compile."""
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling a cut-off file can raise nearly anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(sig, data)
