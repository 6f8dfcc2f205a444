"""The commits that a results folder records, from real git repositories."""

import os
import shutil

import pytest

from gamefuzz.config import load_experiment
from gamefuzz.report.commits import commit_text, range_text
from gamefuzz.storage import commits
from gamefuzz.storage.commits import current_commits
from gamefuzz.storage.manifest import MANIFEST, Commit, Resumption, load_manifest
from gamefuzz.storage.writer import open_results
from gamefuzz.workflows.bundles.export import export_results
from support.git import commit, git
from support.trial_rows import manifest_for, row

CONFIG = "variants: [rlc-full]\ngames:\n  nim: {rl: games/nim.rl, depths: [1]}\n"
FILES = {"lab.yaml": CONFIG, "games/nim.rl": "import rules\n", "games/rules.rl": "# Rules.\n"}


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "the repo é"
    commit(folder, "Start", FILES)
    return folder


def recorded(folder):
    return current_commits(load_experiment(folder / "lab.yaml"))


def test_only_edits_and_untracked_files_of_the_experiment_make_a_tree_dirty(repository):
    (repository / "notes.txt").write_text("No part of the experiment.")
    head = git(repository, "rev-parse", "HEAD")
    assert recorded(repository) == (Commit(holds="config", hash=head, subject="Start"),)
    (repository / "games/rules.rl").write_text("# Other rules.\n")
    assert [str(it) for it in recorded(repository)] == [f"{head[:10]}-dirty"]
    git(repository, "rm", "--quiet", "--cached", "games/rules.rl")
    git(repository, "commit", "--quiet", "--message", "Forget the rules")
    assert recorded(repository)[0].dirty


def test_a_shallow_clone_knows_its_parent(repository, tmp_path):
    first = git(repository, "rev-parse", "HEAD")
    second = commit(repository, "Go on\n\nAt length.", {"README": ""})
    git(tmp_path, "clone", "--quiet", "--depth=1", repository.as_uri(), "clone")
    git(tmp_path / "clone", "checkout", "--quiet", "--detach")
    expected = Commit(holds="config", hash=second, parents=(first,), subject="Go on")
    assert recorded(tmp_path / "clone") == (expected,)


def test_games_in_a_repository_of_their_own_have_their_own_commit(repository, monkeypatch):
    inner = commit(repository / "games", "Inner", {"nim.rl": "", "rules.rl": ""})
    monkeypatch.setenv("GIT_DIR", str(repository / ".git"))  # As it is in a hook.
    config, game = recorded(repository)
    assert (config.subject, game.holds, game.hash) == ("Start", "nim", inner)


def test_what_git_cannot_answer_is_left_out(repository, monkeypatch):
    with monkeypatch.context() as changed:
        changed.setenv("PATH", os.devnull)
        assert recorded(repository) == ()
    shutil.rmtree(repository / ".git")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(repository.parent))
    assert recorded(repository) == ()
    git(repository, "init", "--quiet")
    assert recorded(repository) == ()
    commit(repository, "Ignore the experiment", {".gitignore": "*.yaml\ngames\n"})
    assert recorded(repository) == ()


def test_a_checkout_of_gamefuzz_counts_only_for_one_who_works_in_it(repository, monkeypatch):
    monkeypatch.setattr(commits, "shipped", lambda relative: repository / relative)
    monkeypatch.chdir(repository.parent)
    assert recorded(repository) == ()
    monkeypatch.chdir(repository / "games")
    assert len(recorded(repository)) == 1
    monkeypatch.setattr(commits, "PACKAGE", repository)  # As if installed in the user's own.
    assert recorded(repository) == ()


def test_a_remote_is_kept_only_as_a_public_page(repository):
    for remote, url in {
        "https://me:secret@github.com/team/game.git": "https://github.com/team/game",
        "git@gitlab.com:team/group/game.git": "https://gitlab.com/team/group/game",
        "ssh://git@codeberg.org:22/team/game/": "https://codeberg.org/team/game",
        "https://github.com/team/game?token=secret": None,
        "https://git.example.invalid/team/game": None,
        "/home/me/github.com/team/game": None,
    }.items():
        git(repository, "config", "remote.origin.url", remote)
        assert recorded(repository)[0].url == url


def test_a_resumed_folder_has_both_commits_and_a_bundle_only_their_hashes(repository, tmp_path):
    git(repository, "config", "remote.origin.url", "https://me:secret@github.com/team/game")
    out, hashes = repository / "results", []
    for trial in (1, 2):
        hashes.append(commit(repository, "Private words", {"README": str(trial)})[:10])
        with open_results(out, load_experiment(repository / "lab.yaml")) as store:
            store.append(row("rlc-full", trial, "timeout", 1, 1))
    export_results(out, tmp_path / "public")
    for folder in (out, tmp_path / "public"):
        assert commit_text(load_manifest(folder)) == ", resumed at ".join(hashes)
        text = (folder / MANIFEST).read_text()
        assert "secret" not in text and tmp_path.name not in text
        assert ("Private" in text, "team/game" in text) == (folder == out, folder == out)


def at(letter, parent="0", resumed=None, **more):
    def state(letter):
        fields = {"hash": letter * 40, "parents": (parent * 40,), "subject": "Do", **more}
        return (Commit(holds="config", **fields),) if letter else ()

    manifest = manifest_for([row("a", 1, "error")])
    sitting = manifest.model_dump(include={"started", "gamefuzz", "machine"})
    later = (Resumption(**sitting, commits=state(resumed)),) if resumed else ()
    return manifest.model_copy(update={"commits": state(letter), "resumptions": later})


def test_a_range_names_one_commit_only_if_no_other_can_be_the_cause():
    a, b, c = ("a" * 10, "b" * 10, "c" * 10)
    for old, new, text in (
        (at("a"), at("b", "a"), f"{b} (Do)"),
        (at("a"), at("c", "b"), f"{a}..{c}"),
        (at("a"), at("b", "a", dirty=True), f"{a}..{b}, and uncommitted changes"),
        (at("a", resumed="b"), at("c", "b"), f"{a}..{c}"),
        (at("a"), at("a"), f"none, both at {a}"),
        (at("a", dirty=True), at("a"), f"uncommitted changes to {a}"),
        (at(""), at("b"), f"up to {b}"),
        (at("a"), at(""), "not recorded"),
    ):
        assert range_text(old, new) == text
    link = range_text(at("a"), at("c", url="https://github.com/team/game"))
    assert link.href == f"https://github.com/team/game/compare/{'a' * 40}...{'c' * 40}"
