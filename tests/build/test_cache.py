from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from gamefuzz.build.cache import BuildCache, RecipeError
from gamefuzz.build.host import HostToolchain
from gamefuzz.build.recipe import CC, Recipe
from gamefuzz.errors import MachineError

OBJECT = Recipe("object", ((CC, "-c", "a.c"),), ("a.o",), {"a.c": b"int main(void) { return 0; }"})
BINARY = Recipe("binary", ((CC, "a.o", "-o", "a"),), ("a",), needs=(OBJECT,))


class CountingToolchain(HostToolchain):
    runs = 0

    def run(self, commands, folder):
        self.runs += 1
        return super().run(commands, folder)


@pytest.fixture
def cache(tmp_path):
    return BuildCache(CountingToolchain(), tmp_path)


def test_a_recipe_is_built_once_however_many_ask(cache):
    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(cache.make, [BINARY, replace(BINARY, name="renamed")] * 4))
    assert len(folders) == 1
    assert cache.toolchain.runs == 2


def test_content_commands_needs_and_toolchain_are_all_in_the_key(cache, tmp_path):
    edited = replace(OBJECT, files={"a.c": b"int main(void) { return 1; }"})
    other = HostToolchain()
    other.identity = {**other.identity, "clang": "another"}
    entries = {
        cache.entry(BINARY),
        cache.entry(replace(BINARY, needs=(edited,))),
        cache.entry(replace(BINARY, commands=((CC, "-s", "a.o", "-o", "a"),))),
        BuildCache(other, tmp_path).entry(BINARY),
    }
    assert len(entries) == 4


def test_a_failed_build_leaves_no_entry(cache):
    broken = replace(OBJECT, files={"a.c": b"int main(void) { oops }"})
    with pytest.raises(RecipeError, match=r"could not build object:\na.c:1:\d+: error"):
        cache.make(broken)
    assert not cache.entry(broken).exists()


def test_success_without_the_output_is_a_failure(cache):
    with pytest.raises(RecipeError, match="not written: other"):
        cache.make(replace(OBJECT, outputs=("other",)))


def test_an_entry_that_lost_a_file_is_built_again(cache):
    (cache.make(OBJECT) / "a.o").unlink()
    assert (cache.make(OBJECT) / "a.o").is_file()


def test_a_missing_clang_comes_with_the_fix(monkeypatch):
    monkeypatch.setenv("GAMEFUZZ_CLANG", "no-such-clang")
    with pytest.raises(MachineError, match="apt-get install clang-19"):
        HostToolchain()


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: bytes(len(data))])
def test_a_damaged_output_is_built_again(cache, tmp_path, damage):
    binary = cache.make(BINARY) / "a"
    whole = binary.read_bytes()
    binary.write_bytes(damage(whole))
    assert (BuildCache(cache.toolchain, tmp_path).make(BINARY) / "a").read_bytes() == whole


def test_a_full_disk_is_not_blamed_on_the_source_and_names_the_cache(cache, tmp_path):
    recipe = replace(OBJECT, commands=(("cp", "a.c", "/dev/full"),))
    with pytest.raises(MachineError, match=f"{tmp_path}/builds: No space left"):
        cache.make(recipe)


def test_a_disk_that_fills_while_staging_names_the_cache(cache, tmp_path):
    with pytest.raises(OSError, match=f"No space left.*{tmp_path}/builds"):
        cache.make(replace(OBJECT, files={"/dev/full": b"more"}))
