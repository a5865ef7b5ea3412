"""Writing over a user's file, and the cache of builds."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from curvescope.workbench.cli import installation as doctor
from curvescope.workbench.support.cache import cache_folder, cached, damaged_entries
from curvescope.workbench.support.files import read_at_most, write_atomically


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to("real")
    assert write_atomically(link, "new") == link
    assert link.is_symlink() and real.read_text() == "new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "real"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(pipe, "text")
        assert reader.read() == "text" and pipe.is_fifo()


def test_the_longest_name_can_be_written(tmp_path):
    assert write_atomically(tmp_path / ("n" * 255), "text").read_text() == "text"


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    monkeypatch.setenv("CURVESCOPE_CACHE", "~/cache")
    assert write_atomically(Path("~/file"), "text") == home / "file"
    assert read_at_most("~/file", 1) == b"text"
    assert cache_folder() == home / "cache"


def test_an_unwritable_folder_is_reported_with_the_users_path(tmp_path, monkeypatch):
    def refuse(path, *arguments, **options):  # no mode would stop root
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(PermissionError) as caught:
        write_atomically(tmp_path / "mine.json", "text")
    assert caught.value.filename == str(tmp_path / "mine.json")


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "locked").write_text("old")
    monkeypatch.setattr(os, "access", lambda *arguments: False)
    with pytest.raises(PermissionError, match="locked"):
        write_atomically(path, "new")
    assert path.read_text() == "old"


DAMAGE = {
    "empty": lambda path: path.write_text(""),
    "truncated": lambda path: path.write_text("who"),
    "changed": lambda path: path.write_text("whale"),
    "missing": Path.unlink,
    "no longer a program": lambda path: path.chmod(0o644),
    "record cut": lambda path: path.parents[1].with_suffix(".contents").write_text(""),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_reported_and_rebuilt(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("CURVESCOPE_CACHE", str(tmp_path))
    builds = []

    def build(folder):
        builds.append(folder)
        write_atomically(folder / "inner" / "product", "whole").chmod(0o755)

    entry = cached("kind", "key", build)
    assert cached("kind", "key", build) == entry and len(builds) == 1 and not damaged_entries()
    DAMAGE[damage](entry / "inner" / "product")
    assert damaged_entries() == [entry]
    assert (cached("kind", "key", build) / "inner" / "product").read_text() == "whole"
    assert len(builds) == 2 and not damaged_entries()


def test_doctor_names_a_damaged_entry(tmp_path, monkeypatch):
    def finding():
        return next(found for found in doctor.examine() if found.subject == "cache entries")

    monkeypatch.setenv("CURVESCOPE_CACHE", str(tmp_path))
    monkeypatch.setattr(doctor.tools, "search_path", lambda: "")
    entry = cached("kind", "key", lambda folder: (folder / "product").write_text("whole"))
    assert finding().ok
    (entry / "product").write_text("")
    assert not finding().ok and str(entry) in finding().detail


def test_a_truncated_model_is_never_loaded_and_needs_no_time_function(tmp_path, monkeypatch):
    script = """
import ctypes
from curvescope.workbench import core
from curvescope.workbench.simulation.verilating import LIBRARY, exported_model
path = exported_model(core("lecture").netlist, inner=False) / LIBRARY
ctypes.CDLL(path).model_open()
print(path)
"""

    def load():
        return Path(subprocess.check_output([sys.executable, "-c", script], text=True).strip())

    monkeypatch.setenv("CURVESCOPE_CACHE", str(tmp_path))
    model = load()
    # The linker of macOS refuses this symbol, which Linux's lets stay undefined.
    assert b"sc_time_stamp" not in model.read_bytes()
    os.truncate(model, model.stat().st_size // 4)
    assert load() == model
