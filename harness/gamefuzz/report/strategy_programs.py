"""Makes the sections that a strategies report has only for programs."""

from collections.abc import Sequence

import numpy as np

from gamefuzz.analysis.becker import Payoff
from gamefuzz.analysis.becker.claims import DRAWS, Judgement, judge_claims, paper_table
from gamefuzz.analysis.becker.games import Target, finished_targets, label_of
from gamefuzz.analysis.thesis.claims import FEWEST_TRIALS
from gamefuzz.execution.progress import counted
from gamefuzz.report.equilibrium_text import mix_text
from gamefuzz.report.page import Block, Section, Text
from gamefuzz.report.tables import Entry, Table
from gamefuzz.storage.campaigns import CampaignRow, Campaigns, MeasuredProgram


def measured_programs(campaigns: Campaigns) -> dict[Target, MeasuredProgram]:
    games = campaigns.manifest.games
    return {it: program for it in finished_targets(campaigns) if (program := games[it[0]].program)}


def _evidence(judgement: Judgement) -> str:
    if (duel := judgement.duel) is None:
        return "its campaigns were not played"
    rival = mix_text(duel.rival).removeprefix("always ")
    scores = f"{duel.score:.3f} against {duel.rival_score:.3f} for {rival}"
    if judgement.ahead is None:
        return f"{scores}; fewer than {FEWEST_TRIALS} campaigns a cell"
    return f"{scores}; as good in {judgement.ahead:.1%} of draws"


def claims_table(campaigns: Campaigns) -> Table:
    rows: list[list[Entry]] = [
        [it.claim.text, it.by_paper and it.by_paper.value, it.verdict.value, _evidence(it)]
        for it in judge_claims(campaigns)
    ]
    columns = ["Claim", "By its Table I", "Here", "Evidence"]
    return Table("paper-claims", "The claims of Becker et al.", columns, rows)


def claims_section(campaigns: Campaigns) -> Section:
    tables = {kind: paper_table(kind) for kind in Payoff}
    columns = [f"{name} {kind}" for kind, table in tables.items() for name in table.targets]
    payoffs = np.hstack([table.payoffs for table in tables.values()]).tolist()
    rows = [[name, *it] for name, it in zip(tables[Payoff.POWER].strategies, payoffs, strict=True)]
    caption = "Table I as Becker et al. print it. Its scale is not ours."
    method = Text(
        "A score is a share of the best strategy's payoff: on the worst program for an "
        "equilibrium, and otherwise as a mean over the programs. Each cell's mean is drawn "
        f"{DRAWS:,} times by Student's t. A claim holds if it beats each rival in 97.5% of the "
        "draws. It is contradicted if it matches some rival in under 2.5%, divided by the number "
        "of comparisons. Games and re-tainted programs do not count."
    )
    blocks: list[Block] = [
        claims_table(campaigns),
        method,
        Table("paper-table", caption, ["Strategy", *columns], rows),
    ]
    return Section("claims", "The paper's claims", blocks)


def _followed(rows: list[CampaignRow], messages: slice = slice(None)) -> float | None:
    shares = [it for row in rows if row.reach for it in row.reach.followed[messages]]
    return 100 * float(np.mean(shares)) if shares else None


def _answered(rows: list[CampaignRow]) -> float:
    answers = sum(row.reach.answered for row in rows if row.reach)
    return 100 * answers / sum(len(row.power) for row in rows)


def program_table(campaigns: Campaigns) -> Table:
    rows: list[list[Entry]] = []
    for target, program in measured_programs(campaigns).items():
        played = [row for row in campaigns.rows.values() if row.game == target[0]]
        taint = "re-tainted by content" if program.retaint else "copies only"
        shares = [_followed(played, slice(program.seeds)), _followed(played), _answered(played)]
        rows.append([target[0], program.version, taint, *shares])
    columns = ["Program", "Version", "Taint", "Followed in the seeds, %", "Followed, %"]
    return Table("programs", "The programs.", [*columns, "Answered, %"], rows)


def _gain(trials: Sequence[Sequence[float]], seeds: int) -> float | None:
    """Returns the percentage by which a campaign's best score exceeds its best seed's."""
    best_seeds = sum(max(scores[:seeds]) for scores in trials)
    return 100 * (sum(map(max, trials)) / best_seeds - 1) if best_seeds else None


def _reach_table(campaigns: Campaigns) -> Table:
    rows: list[list[Entry]] = []
    for target, program in measured_programs(campaigns).items():
        first = max(program.seeds, 1)
        for player in campaigns.manifest.players:
            if trials := campaigns.trials(target, player):
                entropies, powers = [it.entropy for it in trials], [it.power for it in trials]
                gains = [_gain(entropies, first), _gain(powers, first)]
                shares = [_followed(trials), _answered(trials)]
                rows.append([label_of(campaigns, target), player, *shares, *gains])
    columns = ["Program", "Strategy", "Followed, %", "Answered, %"]
    columns += ["Entropy gained, %", "Power gained, %"]
    caption = "How far each strategy's messages got, and what its best one added to the best seed."
    return Table("reach", caption, columns, rows)


def reach_section(campaigns: Campaigns) -> Section:
    blocks: list[Block] = [
        Text(
            "Taint follows only the C library's calls, so a program that copies bytes by its own "
            "loops loses it, and its payoffs miss what happens afterwards. A byte's followed share "
            "is that of the calls which got it with its taint, among all that were seen to get it. "
            "A message's is the mean over its bytes."
        ),
        program_table(campaigns),
        _reach_table(campaigns),
    ]
    if cut := sum(row.reach.cut_short for row in campaigns.rows.values() if row.reach):
        text = f"Only the start of the trace was scored for {counted(cut, 'message')}."
        blocks.append(Text(text, warning=True))
    return Section("reach", "What taint could follow", blocks)
