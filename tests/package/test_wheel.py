"""The wheel that the build backend makes, and the copy that gamefuzz makes of itself."""

import base64
import csv
import hashlib
import io
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

from gamefuzz.build.container_image import image_tag
from gamefuzz.paths import PACKAGE
from gamefuzz.workflows.bundles.wheel import dependency_pins, own_wheel

ROOT = PACKAGE.parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def contents(wheel):
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    (path,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    return folder / path


def python_with(wheel, folder, *arguments):
    """Runs Python outside the checkout, with the wheel ahead of it on the import path."""
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        archive.extractall(folder / "site")
    environment = {**os.environ, "PYTHONPATH": str(folder / "site")}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def test_the_wheel_carries_every_source_and_data_file(built):
    names = set(contents(built.read_bytes()))
    homes = {PACKAGE: "gamefuzz"}
    homes |= {ROOT / name: f"gamefuzz/shipped/{name}" for name in ("games", "configs", "programs")}
    for folder, home in homes.items():
        files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]
        assert files
        assert {f"{home}/{path.relative_to(folder)}" for path in files} <= names


def test_the_wheel_works_outside_the_checkout(built, tmp_path):
    script = (
        "import gamefuzz, gamefuzz.build.container_image as image\n"
        "print(image.shipped('Dockerfile'), image.image_tag(), *gamefuzz.list_names()['configs'])"
    )
    dockerfile, tag, *configs = python_with(built.read_bytes(), tmp_path, "-c", script).split()
    assert dockerfile == str(tmp_path / "site/gamefuzz/shipped/Dockerfile")
    assert tag == image_tag()
    assert configs == sorted(path.stem for path in (ROOT / "configs").glob("*.yaml"))
    python_with(built.read_bytes(), tmp_path, "-m", "gamefuzz", "run", "quick", "--dry-run")


def test_the_copy_has_the_built_wheels_name_and_files(built):
    copy = own_wheel()
    ours, theirs = contents(copy.content), contents(built.read_bytes())
    assert (copy.name, set(ours)) == (built.name, set(theirs))
    assert all(ours[name] == theirs[name] for name in ours if ".dist-info/" not in name)


def test_a_copy_of_the_copy_is_the_same_bytes(tmp_path):
    wheel = own_wheel().content
    script = (
        "import hashlib, gamefuzz.workflows.bundles.wheel as wheel\n"
        "print(wheel.PACKAGE, hashlib.sha256(wheel.own_wheel().content).hexdigest())"
    )
    package, digest = python_with(wheel, tmp_path, "-c", script).split()
    assert package == str(tmp_path / "site/gamefuzz")
    assert digest == hashlib.sha256(wheel).hexdigest()
    assert not any(str(PACKAGE).encode() in data for data in contents(wheel).values())


def test_the_copy_records_each_files_hash():
    files = contents(own_wheel().content)
    (record,) = [name for name in files if name.endswith("/RECORD")]
    rows = {name: rest for name, *rest in csv.reader(files.pop(record).decode().splitlines())}
    assert rows.pop(record) == ["", ""]
    assert set(rows) == set(files)
    for name, (digest, size) in rows.items():
        recorded = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
        assert (recorded, int(size)) == (hashlib.sha256(files[name]).digest(), len(files[name]))


def test_the_pins_cover_indirect_needs_but_no_extra_or_development_tool():
    pins = dict(line.split("==") for line in dependency_pins().splitlines())
    assert pins["open-spiel"] == metadata.version("open_spiel")
    assert {"rl-language-core", "pandas", "python-dateutil"} <= set(pins)
    assert not {"gamefuzz", "distributed", "pytest", "torch"} & set(pins)


def test_versions_that_are_written_twice_agree():
    dockerfile = (ROOT / "Dockerfile").read_text()
    (uv,) = re.findall(r"UV_VERSION=(\S+)", (ROOT / "scripts/setup.sh").read_text())
    exact = {need for need in PROJECT["dependencies"] if "==" in need}
    assert set(re.findall(r"\S+==[\d.]+", dockerfile)) == {*exact, f"uv=={uv}"}
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == PROJECT["version"]
