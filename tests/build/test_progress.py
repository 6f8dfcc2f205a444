"""A build says what it is doing, in a log and on a terminal."""

import io
import sys
import threading

import pytest

from gamefuzz.build import progress
from gamefuzz.build.cache import BuildCache, RecipeError
from gamefuzz.build.host import HostToolchain
from gamefuzz.build.progress import BuildProgress, ShownProgress
from gamefuzz.build.recipe import CC, Recipe

NAME = "[bold]go.c"
OBJECT = Recipe(NAME, ((CC, "-c", "a.c"),), ("a.o",), {"a.c": b"int one = 1;"})
ERASE_LINE, SHOW_CURSOR = "\x1b[2K", "\x1b[?25h"


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.is_terminal, self.has_step = is_terminal, threading.Event()

    def isatty(self):
        return self.is_terminal

    def write(self, text):
        if NAME in text:
            self.has_step.set()
        return super().write(text)


class SlowToolchain(HostToolchain):
    """Compiles only once the step has been shown."""

    def run(self, commands, folder):
        assert sys.stderr.has_step.wait(120)
        return super().run(commands, folder)


def shown_by_a_slow_build(monkeypatch, folder, is_terminal):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(progress, "_FIRST_LOG_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", screen := Screen(is_terminal))
    BuildCache(SlowToolchain(), folder, ShownProgress()).make(OBJECT)
    assert sys.stderr is screen
    return screen.getvalue()


def test_a_log_gets_plain_lines(monkeypatch, tmp_path):
    shown = shown_by_a_slow_build(monkeypatch, tmp_path, is_terminal=False)
    assert shown.startswith(f"Building {NAME} (clang, ")
    assert shown.endswith(" s)\n")
    assert "\x1b" not in shown


def test_a_terminal_gets_a_line_that_is_gone_afterwards(monkeypatch, tmp_path):
    shown = shown_by_a_slow_build(monkeypatch, tmp_path, is_terminal=True)
    _, step, after = shown.rpartition(f"Building {NAME} (clang, ")
    assert step
    assert SHOW_CURSOR in after
    assert after.endswith(ERASE_LINE)


def test_a_step_that_two_threads_wait_for_is_listed_once():
    steps = BuildProgress()
    with steps.step("a.rl", "rlc"), steps.step("b.c", "clang"), steps.step("a.rl", "rlc"):
        assert [word for word in steps.text().split() if "." in word] == ["a.rl", "b.c"]
    assert not steps.text()


def test_a_failed_step_is_over(tmp_path):
    cache = BuildCache(HostToolchain(), tmp_path)
    with pytest.raises(RecipeError):
        cache.make(Recipe("nothing", (("false",),), ("a",)))
    assert not cache.progress.text()
