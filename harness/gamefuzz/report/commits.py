"""Words the commit of a run, and the range of commits between two runs."""

from gamefuzz.report.tables import Link
from gamefuzz.storage.manifest import Commit, Manifest

NOT_RECORDED = "not recorded"


def _states(manifest: Manifest) -> dict[str, list[Commit]]:
    """For each repository, the commit at which the run started and any at which it was resumed."""
    states: dict[str, list[Commit]] = {}
    for sitting in (manifest.commits, *(later.commits for later in manifest.resumptions)):
        for commit in sitting:
            states.setdefault(commit.holds, []).append(commit)
    return states


def _joined(texts: dict[str, str]) -> str:
    """Says which repository is meant only if there are several."""
    if len(texts) == 1:
        return next(iter(texts.values()))
    return "; ".join(f"{holds}: {text}" for holds, text in texts.items()) or NOT_RECORDED


def _linked(text: str, commit: Commit, page: str) -> str:
    return Link(text, f"{commit.url}/{page}") if commit.url else text


def _titled(commit: Commit) -> str:
    text = f"{commit} ({commit.subject})" if commit.subject else str(commit)
    return _linked(text, commit, f"commit/{commit.hash}")


def commit_text(manifest: Manifest) -> str:
    texts = {}
    for holds, commits in _states(manifest).items():
        names = list(dict.fromkeys(map(str, commits)))
        texts[holds] = ", resumed at ".join(names) if names[1:] else _titled(commits[0])
    return _joined(texts)


def range_text(old: Manifest, new: Manifest) -> str:
    """Names the commits that the new run has and the old one may not, as `git log` takes them."""
    before, after = _states(old), _states(new)
    texts = {}
    for holds, commits in after.items():
        if holds not in before:
            texts[holds] = f"up to {commits[-1]}"
            continue
        first, last = before[holds][0], commits[-1]
        is_dirty = any(it.dirty for it in (*before[holds], *commits))
        edits = ", and uncommitted changes" if is_dirty else ""
        if first.hash == last.hash:
            texts[holds] = (
                f"uncommitted changes to {last.short}" if is_dirty else f"none, both at {last}"
            )
        elif last.parents == (first.hash,) and not is_dirty:
            texts[holds] = _titled(last)
        else:
            page = f"compare/{first.hash}...{last.hash}"
            texts[holds] = _linked(f"{first.short}..{last.short}{edits}", last, page)
    return _joined(texts)
