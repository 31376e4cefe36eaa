import errno
import io
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.base import files
from game.base.errors import InputError
from game.base.files import WriteError, decode, read_limited, write_whole, writing_whole
from game.base.spreadsheet import CsvWriter

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and devices")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    return tmp_path / "old"


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), WriteError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_no_other(old, failure, raised):
    with pytest.raises(raised), writing_whole(old) as file:
        file.write(b"half")
        raise failure
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_the_next_write_clears_a_killed_writers_draft_but_not_a_live_one(old):
    program = f"""
import os
from game.base.files import writing_whole
with writing_whole({str(old)!r}):
    os._exit(9)
"""
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1], check=False)
    (stale,) = old.parent.glob(".old.*.part")
    (foreign := old.with_name(".old.download.part")).touch()
    with writing_whole(old) as live:
        assert not stale.exists()
        write_whole(old, b"first")
        live.write(b"last")
    assert old.read_bytes() == b"last" and set(old.parent.iterdir()) == {old, foreign}


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(files, "_ON_WINDOWS", True)
    monkeypatch.setattr(files, "_REPLACE_WAITS", (0, 0))


@pytest.mark.parametrize("name", ["nul.toml", "CON.replay", "com1.tar.gz"])
def test_on_windows_a_devices_name_is_refused(windows, tmp_path, name):
    with pytest.raises(WriteError, match="is a device on Windows"):
        write_whole(tmp_path / name, b"new")
    write_whole(tmp_path / f"my {name}", b"new")


def test_on_windows_a_file_that_is_held_open_is_waited_for(windows, old, monkeypatch):
    replace, refusals = Path.replace, [2]

    def held(draft, target):
        refusals[0] -= 1
        if refusals[0] >= 0:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    write_whole(old, b"new")
    refusals[0] = 3
    with pytest.raises(WriteError, match="another program has it open"):
        write_whole(old, b"newer")
    assert old.read_bytes() == b"new" and list(old.parent.iterdir()) == [old]


def test_on_windows_an_invalid_argument_from_a_stream_is_a_closed_pipe(windows):
    with pytest.raises(BrokenPipeError), writing_whole("/dev/stdout"):
        raise OSError(errno.EINVAL, "Invalid argument")


@posix
def test_writing_through_a_link_keeps_the_link_and_the_permissions(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_whole(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)


@posix
def test_a_new_file_gets_the_usual_permissions(old):
    write_whole(old.with_name("n" * 250), b"new")
    assert old.with_name("n" * 250).stat().st_mode == old.stat().st_mode


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    with pytest.raises(WriteError, match="read-only"):
        write_whole(old, b"new")
    assert old.read_bytes() == b"old"


@posix
def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_whole(tmp_path / "pipe", b"new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)


def test_standard_output_is_written_in_order(capfd):
    os.write(1, b"one ")
    write_whole("/dev/stdout", b"two ")
    os.write(1, b"three")
    assert capfd.readouterr().out == "one two three"


@pytest.mark.parametrize(
    ("name", "cause"), [("gone/new", "folder does not exist"), ("new/", "folder"), ("a\0", "null")]
)
def test_a_bad_path_is_named_with_its_cause(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"cannot write .*{cause}"):
        write_whole(f"{tmp_path}/{name}", b"")


@posix
def test_an_endless_file_is_refused():
    with pytest.raises(InputError, match="limit for a scene file is 1 MB"):
        read_limited("/dev/zero", 2**20)


@given(st.binary())
def test_any_bytes_decode_to_text_that_can_be_saved(data):
    assert b"\r" not in decode(data).encode()


def test_windows_1252_is_not_latin_1():
    assert decode(b"\x93\x80 20\xb0\x94") == "“€ 20°”"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "a,b,c,d\n-0.1,3,'=1+1,\n1e-07,\"x,1.5\",'@x,\n"),
        ({"semicolons": True, "bom": True}, "\ufeffa;b;c;d\n-0,1;3;'=1+1;\n1e-07;x,1.5;'@x;\n"),
    ],
)
def test_csv_keeps_numbers_as_numbers_and_text_as_text(options, expected):
    file = io.BytesIO()
    writer = CsvWriter(file, "abcd", **options)
    writer.write([(-0.1, 3, "=1+1", None), (1e-7, "x,1.5", "@x", float("nan"))])
    assert file.getvalue().decode() == expected
