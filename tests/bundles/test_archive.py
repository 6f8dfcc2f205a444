"""Archives as such: every byte is covered, and an unsafe one is never unpacked."""

import gzip
import io
import json
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest

from gamefuzz.errors import InputError
from gamefuzz.workflows.bundles import layout, unpack
from gamefuzz.workflows.bundles.pack import pack
from gamefuzz.workflows.bundles.verify import verify_bundle

FORMAT_1 = Path(__file__).with_name("format-1.tar.gz")
"""Written by gamefuzz 0.1.0, less its wheel, report and other bulk. It must always verify."""


@pytest.fixture
def top(tmp_path):
    with FORMAT_1.open("rb") as file:
        return unpack.unpack(file, tmp_path / "unpacked")


def test_format_1_still_verifies():
    verification = verify_bundle(FORMAT_1)
    assert verification.ok and verification.files > 5


@pytest.mark.parametrize("name", ["a.tar.gz", "a.zip"])
def test_any_one_changed_byte_fails(top, tmp_path, name):
    # The least that verifies, so that every one of its bytes can be tried.
    manifest = json.loads((top / "results/manifest.json").read_text())
    sources = shutil.move(top / "results/sources", tmp_path)
    shutil.rmtree(top / "results")
    (top / "results").mkdir()
    shutil.move(sources, top / "results")
    (top / "results/manifest.json").write_text(json.dumps(manifest | {"targets": []}))
    layout.write_sums(top)
    path = tmp_path / name
    pack(top, path)
    whole = path.read_bytes()
    assert verify_bundle(path).ok
    changed = (
        whole[:at] + bytes([byte ^ 1 << at % 8]) + whole[at + 1 :] for at, byte in enumerate(whole)
    )
    for content in (*changed, whole + b"\0", whole[:-1], whole[:100], b""):
        path.write_bytes(content)
        try:
            assert not verify_bundle(path).ok
        except InputError as refusal:
            assert str(refusal).startswith(f"cannot verify {path}: ")


@pytest.mark.parametrize("name", ["a.tar.gz", "a.zip"])
def test_ordinary_tools_read_a_sealed_archive(top, tmp_path, name):
    pack(top, tmp_path / name)
    if name.endswith(".zip"):
        shutil.unpack_archive(tmp_path / name, tmp_path)
    else:
        assert (
            subprocess.check_output(["tar", "xf", name], cwd=tmp_path, stderr=subprocess.STDOUT)
            == b""
        )
    subprocess.run(["sha256sum", "--check", "SHA256SUMS"], cwd=tmp_path / top.name, check=True)


def test_a_repacked_archive_names_the_files_that_differ_and_runs_nothing(top, tmp_path):
    (top / "results/trials.csv").write_text("edited")
    (top / "config.yaml").unlink()
    (top / "extra").touch()
    path = shutil.make_archive(tmp_path / "again", "gztar", top.parent)
    verification = verify_bundle(path, replay=True, rerun=1)
    assert verification.mismatches == (
        "config.yaml is missing",
        "extra is not listed in SHA256SUMS",
        "results/trials.csv does not match its checksum",
        "the archive was changed or packed again after it was made",
    )
    assert (verification.replayed, verification.rerun) == (0, 0)


@pytest.mark.parametrize("file", ["bundle.json", "results/manifest.json"])
def test_a_newer_format_is_refused(top, tmp_path, file):
    (top / file).write_text('{"format": 99}')
    layout.write_sums(top)
    pack(top, tmp_path / "a.tar.gz")
    with pytest.raises(InputError, match=r"format 99.*upgrade gamefuzz"):
        verify_bundle(tmp_path / "a.tar.gz")


def header(name, **attributes):
    entry = tarfile.TarInfo(name)
    for key, value in attributes.items():
        setattr(entry, key, value)
    return entry.tobuf(tarfile.GNU_FORMAT)


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        (header("top/../../escaped"), "would escape"),
        (header("top/link", type=tarfile.SYMTYPE, linkname=".."), "link or a device"),
        (header("top/link", type=tarfile.LNKTYPE, linkname="top/a"), "link or a device"),
        (header("top/pipe", type=tarfile.FIFOTYPE), "link or a device"),
        (header("top/big", size=unpack.MAX_BYTES + 1), "at most 2 GB"),
        (header("top/name", type=tarfile.GNUTYPE_LONGNAME, size=2**32), "at most 2 GB"),
        (header("top/a") * 2, "appears twice"),
        (header("top/a") + header("top/a/b"), "damaged"),
        (header("top/" + "a/" * 2000 + "b"), "folders deep"),
        (header("top/a") + header("other/a"), "one folder"),
        (header("top/a"), "has no bundle.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsafe_tar_is_refused(tmp_path, monkeypatch, headers, cause):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = tmp_path / "a.tar.gz"
    path.write_bytes(gzip.compress(headers + bytes(1024)))
    with pytest.raises(InputError, match=cause):
        verify_bundle(path)
    assert list(tmp_path.iterdir()) == [path]


def zipped(*entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return file


def test_an_unsafe_zip_is_refused(tmp_path, monkeypatch):
    for name in (str(tmp_path / "escaped"), "top/../../escaped", "top\\..\\..\\escaped"):
        with pytest.raises(InputError, match="would escape"):
            unpack.unpack(zipped((name, b"")), tmp_path / "into")
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(unpack, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="past the limit at the entry 'top/b'"):
        unpack.unpack(zipped(("top/a", bytes(600)), ("top/b", bytes(600))), tmp_path / "into")
    monkeypatch.setattr(unpack, "MAX_ENTRIES", 1)
    with pytest.raises(InputError, match="past the limit at the entry 'top/d'"):
        unpack.unpack(zipped(("top/c", b""), ("top/d", b"")), tmp_path / "into")
