"""Asks git at which commit the config, the games and the variants' own files of an experiment are.

Whatever git cannot answer, because it is missing or a file is in no repository, is left out.
"""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from gamefuzz.config.experiment import Experiment
from gamefuzz.paths import PACKAGE, shipped
from gamefuzz.storage.manifest import Commit
from gamefuzz.storage.snapshot import user_parts
from gamefuzz.targets.linking import KINDS

_PATIENCE_SECONDS = 60
_SUBJECT_CHARACTERS = 100
# A hook runs with these set to its own repository, whichever folder git is then asked about.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# Only these hosts' pages are known. The user and password before the host are never kept.
_HOSTED = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(github\.com|gitlab\.com|codeberg\.org)(?::\d+/|[:/])"
    r"((?:[\w.-]+/)+[\w.-]+?)(?:\.git)?/?",
    re.ASCII,
)


def current_commits(experiment: Experiment) -> tuple[Commit, ...]:
    """Returns the checked-out commit of each repository that holds a file of the experiment."""
    tops: dict[Path, str | None] = {}
    repositories: dict[Path, dict[Path, str]] = {}
    for holds, path in _files(experiment):
        path = path.resolve()
        if path.parent not in tops:
            tops[path.parent] = _git(path.parent, "rev-parse", "--show-toplevel")
        if (top := tops[path.parent]) and not _is_installation(path, Path(top)):
            repositories.setdefault(Path(top), {}).setdefault(path, holds)
    return tuple(filter(None, (_commit(top, files) for top, files in repositories.items())))


def _files(experiment: Experiment) -> Iterator[tuple[str, Path]]:
    """Yields each file that the trials depend on, after the name of what it belongs to."""
    if experiment.file:
        yield "config", experiment.file
    for name, source in dict.fromkeys((it.game.name, it.source) for it in experiment.cells()):
        yield from ((name, it) for it in KINDS[source.framework].origins(source).values())
    for entry in experiment.variants:
        for _, part in user_parts(experiment, entry):
            yield from ((entry.label, part.folder / name) for name, _ in part.files[:1])


def _is_installation(path: Path, top: Path) -> bool:
    """A checkout of gamefuzz is the user's repository only if the user works inside it."""
    is_checkout = top == shipped("").resolve()
    return path.is_relative_to(PACKAGE.resolve()) or (
        is_checkout and not Path.cwd().is_relative_to(top)
    )


def _commit(top: Path, files: dict[Path, str]) -> Commit | None:
    """Returns None if the repository has no commit yet, or ignores all of these files."""
    listed = _git(top, "ls-files", "-t", "--cached", "--others", "--exclude-standard", "--", *files)
    head = _git(top, "rev-parse", "--verify", "HEAD")
    # Unlike `git log`, this names the parents in a shallow clone too.
    content = head and _git(top, "cat-file", "commit", head)
    if not (listed and head and content):
        return None
    header, _, message = content.partition("\n\n")
    subject = message.partition("\n")[0].encode(errors="replace").decode()
    is_untracked = any(line.startswith("?") for line in listed.splitlines())
    hosted = _HOSTED.fullmatch(_git(top, "config", "--get", "remote.origin.url") or "")
    return Commit(
        holds=next(iter(files.values())),
        hash=head,
        parents=tuple(re.findall(r"(?m)^parent (\w+)$", header)),
        subject="".join(filter(str.isprintable, subject))[:_SUBJECT_CHARACTERS],
        dirty=is_untracked or _git(top, "status", "--porcelain", "--untracked-files=no") != "",
        url=f"https://{hosted[1]}/{hosted[2]}" if hosted else None,
    )


def _git(folder: Path, *arguments: str | Path) -> str | None:
    """Returns what git prints, or None if it fails. It never writes to the repository."""
    try:
        answer = subprocess.run(
            ["git", "--no-optional-locks", "--literal-pathspecs", "-C", folder, *arguments],
            env={name: it for name, it in os.environ.items() if name not in _REPOSITORY_VARIABLES},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(answer.stdout).removesuffix("\n")
