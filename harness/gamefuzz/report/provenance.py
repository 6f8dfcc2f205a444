"""Makes the sections on where an experiment's numbers came from, and what they cannot show."""

from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version

from gamefuzz.analysis.bugs import is_planted
from gamefuzz.analysis.cells import Grid
from gamefuzz.analysis.selection import Selection
from gamefuzz.analysis.study import Study
from gamefuzz.execution.progress import counted
from gamefuzz.model.profiles import Difference, describe_switches
from gamefuzz.report.commits import commit_text
from gamefuzz.report.page import Block, Bullets, Folded, Section, Text
from gamefuzz.report.tables import Entry, Table
from gamefuzz.report.wording import numbered
from gamefuzz.storage.manifest import Machine, Manifest

_ADVISED_TRIALS = 10
_ADVISED_SECONDS = 24 * 3600
_SEVERAL_RUNS = "The trials are from several runs, between which the load may have changed."


def moment(when: datetime) -> str:
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _machine(machine: Machine) -> str:
    cores = counted(machine.cores, "core")
    return f"{machine.cpu}, {cores}, {machine.memory_mb:,} MB, {machine.system}"


def _facts(manifest: Manifest, names: Mapping[str, str]) -> list[list[Entry]]:
    config = manifest.config
    facts: list[list[Entry]] = [
        ["started", f"{moment(manifest.started)}, by gamefuzz {manifest.gamefuzz}"],
        ["machine", _machine(manifest.machine)],
    ]
    facts += [
        [
            "resumed",
            f"{moment(later.started)}, gamefuzz {later.gamefuzz}, {_machine(later.machine)}",
        ]
        for later in manifest.resumptions
    ]
    if commits := commit_text(manifest):
        facts.append(["commit", commits])
    facts += [[name, value] for name, value in manifest.toolchain.items()]
    facts += [
        ["profile", config.profile_text],
        ["differences", ", ".join(config.differences) or "none"],
        ["cap", f"{config.cap_seconds:g} s"],
        ["seed", str(config.seed)],
        ["sanitizer", str(config.sanitizer)],
        ["engines", ", ".join(config.engines)],
        ["hang limit", f"{config.hang_limit_seconds:g} s"],
        ["memory limit", f"{config.memory_limit_mb:,} MB"],
        [
            "give up after",
            counted(config.give_up_after, "depth") if config.give_up_after else "never",
        ],
    ]
    if config.records_bugs or config.coverage:
        facts += [["bugs", str(config.bugs)], ["until", str(config.until)]]
    if config.give_up_trials:
        facts.append(["give up a depth after", counted(config.give_up_trials, "trial")])
    for label, entry in config.variants.items():
        switches = describe_switches(config.switches_of(label))
        if entry.settings or switches or entry.package or label != entry.variant:
            package = [f"from {entry.package}"] if entry.package else []
            facts.append(
                [label, " ".join([entry.variant, *package, *entry.setting_words, *switches])]
            )
    facts += ([it, f"shown as {names[it]}"] for it in config.variants if it in names)
    facts += ([f"engine {name}", f"from {it}"] for name, it in config.engine_packages.items())
    return [*facts, ["analysed by", f"gamefuzz {version('gamefuzz')}"]]


def provenance_section(results: Selection) -> Section:
    manifest = results.manifest
    sources: list[list[Entry]] = [
        [name, framework.value, file, digest]
        for name, game in manifest.config.games.items()
        for framework, source in game.sources.items()
        for file, digest in source.files.items()
    ]
    parts: list[list[Entry]] = [
        [label, role, file, digest]
        for label, entry in manifest.config.variants.items()
        for role, part in entry.parts.items()
        for file, digest in part.files.items()
    ]
    targets: list[list[Entry]] = [
        [target.game, target.variant, target.engine, " ".join(target.engine_flags), target.sha256]
        for target in manifest.targets
    ]
    blocks: list[Block] = []
    for position, run in enumerate(results.runs):
        which = f"run {position + 1} ({run.config.name})" if results.runs[1:] else "the run"
        caption = f"The machine, the tools and the settings of {which}, from its manifest.json."
        facts = _facts(run, results.names)
        blocks.append(Table(numbered("provenance", position), caption, ["item", "value"], facts))
    for name, title, columns, rows in (
        ("sources", "Game sources", ["game", "framework", "file"], sources),
        ("parts", "Mutators, decoders, seeds and option files", ["variant", "role", "file"], parts),
        ("binaries", "Binaries", ["game", "variant", "engine", "flags"], targets),
    ):
        if rows:
            blocks.append(Folded(title, Table(name, f"{title}.", [*columns, "SHA-256"], rows)))
    return Section("provenance", "Provenance", blocks)


def _kinds_of_bug(grid: Grid) -> list[str]:
    if grid.is_depth_study:
        return [
            "The bugs are planted, one in each game. They are deep but not necessarily rare, and a "
            "ranking on them may not carry over to bugs that occur by accident."
        ]
    seen = [(key.game, bug) for key, cell in grid.cells.items() for bug in cell.bugs]
    cautions = {
        "Planted bugs are not necessarily rare, and a ranking on them may not carry over to bugs "
        "that occur by accident.": any(is_planted(bug) for _, bug in seen),
        "The real bugs are ones that somebody found and fixed, which may be easier than those that "
        "remain.": any(map(grid.has_real_bug, grid.games)),
        "Failures are told apart by their kind and place, with no ground truth: one defect may "
        "count twice, or two as one. A bug that no trial saw is unknown.": any(
            not is_planted(bug) and not grid.has_real_bug(game) for game, bug in seen
        ),
        "Coverage only stands in for bugs: the variant that covers most need not find "
        "most.": grid.manifest.config.coverage,
    }
    return [caution for caution, applies in cautions.items() if applies]


def _departures(grid: Grid) -> list[str]:
    items = _kinds_of_bug(grid)
    if grid.cap < _ADVISED_SECONDS:
        items.append(
            f"Trials stop after {grid.cap:g} s, where the guidelines ask for 24 hours. A variant "
            "that found nothing here may well succeed later."
        )
    sizes = [cell.trials for cell in grid.cells.values() if cell.trials]
    if small := [size for size in sizes if size < _ADVISED_TRIALS]:
        items.append(
            f"The guidelines ask for {_ADVISED_TRIALS} trials a cell, and {len(small)} of the "
            f"{len(sizes)} here have fewer, down to {min(small)}. Bootstrap intervals from so few "
            "trials are too narrow."
        )
    return items


def _unequal_terms(grid: Grid) -> list[str]:
    in_use = {it for entry in grid.manifest.config.variants.values() for it in entry.differences}
    cautions = {
        Difference.OPENSPIEL_ASAN: "With openspiel_asan, only OpenSpiel's games pay for "
        "AddressSanitizer's checks, so times do not compare the frameworks on equal terms.",
        Difference.PROCESS_TIME: "With process_time, a trial's time includes starting and ending "
        "its process, which outweighs a quick find.",
    }
    return [caution for difference, caution in cautions.items() if difference in in_use]


def limits_section(study: Study) -> Section:
    hosts = study.results.trials["host"].nunique()
    cautions = [
        "A capped mean is a lower bound on the true mean. It flatters slow variants, most of all "
        "in execs.",
        "Under libFuzzer's default len_control, inputs grow slowly, so part of each curve measures "
        "that ramp and not the variant.",
        "Times belong to this machine and to these implementations of the games. Exec counts do "
        "not depend on the machine, but one exec may hold one move or a whole game.",
        *_unequal_terms(study.grid),
        *([_SEVERAL_RUNS] if len(study.results.runs) > 1 else []),
        *([f"The trials ran on {hosts} hosts, whose speeds may differ."] if hosts > 1 else []),
        *(f"During the run: {warning}" for warning in study.grid.manifest.warnings),
    ]
    guidelines = (
        "Departures from the guidelines of Klees et al. (2018) and Schloegel et al. (2024):"
    )
    blocks: list[Block] = [Text(guidelines), Bullets(_departures(study.grid))]
    return Section("limits", "Limits", [*blocks, Text("Also:"), Bullets(cautions)])
