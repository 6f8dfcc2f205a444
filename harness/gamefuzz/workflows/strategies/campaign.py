"""Runs a campaign, in which one strategy or mix sends a number of messages to one target."""

import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from gamefuzz.analysis.becker import entropy, power
from gamefuzz.errors import InputError, MachineError
from gamefuzz.model.findings import Finding
from gamefuzz.model.limits import Limits
from gamefuzz.storage.campaigns import CampaignKey, CampaignRow, Phases, StoredBug
from gamefuzz.targets.rulebook.tracing.target import TracedTarget
from gamefuzz.variants import PLAYERS
from gamefuzz.workflows.strategies.mutations import Mutator
from gamefuzz.workflows.strategies.nodes import NodeList
from gamefuzz.workflows.strategies.strategies import CHOOSERS, CampaignState
from gamefuzz.workflows.strategies.taint import Bug, MoveStatus, TracedMessage
from gamefuzz.workflows.strategies.templates import Template
from gamefuzz.workflows.strategies.tracer import Cancelled, Tracer

_DIGITS = 6
CampaignResult = tuple[CampaignRow, list[Finding]]


@dataclass(frozen=True)
class CampaignPlan:
    phases: Phases
    """Each phase gets an equal share of the messages, and gives the chance of each strategy."""
    messages: int
    max_moves: int
    template: Template
    seed: int


@dataclass
class BugHits:
    """Counts the messages that ended in one bug, and keeps the first with its number from 1."""

    first_message: int
    traced: TracedMessage
    messages: int = 0


@dataclass
class Campaign:
    entropies: list[float] = field(default_factory=list)
    powers: list[float] = field(default_factory=list)
    played: list[dict[str, int]] = field(default_factory=list)
    """For each phase, how many messages each strategy made."""
    bugs: dict[Bug, BugHits] = field(default_factory=dict)


def traced_messages(
    tracer: Tracer, plan: CampaignPlan
) -> Iterator[tuple[int, str | None, TracedMessage]]:
    """Yields each message with its phase and strategy. The first is random, and has no strategy."""
    random = Random(plan.seed)
    mutator = Mutator(tracer, random, plan.max_moves)
    state = CampaignState(NodeList(tracer.grammar), tracer.grammar, plan.template, random)
    traced = tracer.trace(mutator.generated())
    yield 0, None, traced
    for number in range(1, plan.messages):
        state.nodes.add(traced)
        phase = number * len(plan.phases) // plan.messages
        mix = plan.phases[phase]
        (name,) = random.choices(list(mix), list(mix.values()))
        traced = tracer.trace(mutator.mutated(*CHOOSERS[name](state)))
        yield phase, name, traced


def run_campaign(tracer: Tracer, plan: CampaignPlan) -> Campaign:
    """Scores every message of the plan. A bug ends its message, and the campaign goes on."""
    campaign = Campaign(played=[dict.fromkeys(mix, 0) for mix in plan.phases])
    for number, (phase, name, traced) in enumerate(traced_messages(tracer, plan), start=1):
        campaign.entropies.append(entropy(traced.counts))
        campaign.powers.append(power(traced.counts))
        if name:
            campaign.played[phase][name] += 1
        if traced.bug:
            campaign.bugs.setdefault(traced.bug, BugHits(number, traced)).messages += 1
    return campaign


@dataclass(frozen=True)
class CampaignTask:
    """A campaign as a task for a pool. Its plan and its target decide all but its duration."""

    key: CampaignKey
    plan: CampaignPlan
    target: TracedTarget
    limits: Limits

    @property
    def binaries(self) -> dict[str, Path]:
        return {self.target.sha256: self.target.binary}

    def relocated(self, paths: Mapping[str, Path]) -> "CampaignTask":
        return replace(self, target=replace(self.target, binary=paths[self.target.sha256]))

    def lost(self, cause: str) -> CampaignResult:
        raise MachineError(
            f"no worker could run a campaign of {self.key.player} on {self.key.game} ({cause}); "
            "finished campaigns are kept"
        )

    def run(self, cancelled: Callable[[], bool]) -> CampaignResult | None:
        start = time.monotonic()
        try:
            with Tracer(self.target, self.key.depth, self.limits, cancelled) as tracer:
                campaign = run_campaign(tracer, self.plan)
        except Cancelled:
            return None
        except InputError as error:
            raise InputError(f"{self.key.game}: {error}") from None
        findings = [self._finding(bug, hits.traced) for bug, hits in campaign.bugs.items()]
        return self._row(campaign, time.monotonic() - start), findings

    def _row(self, campaign: Campaign, seconds: float) -> CampaignRow:
        key, phases = self.key, self.plan.phases
        # A mix that has moved must not overwrite the findings of its earlier self.
        mixed = f"{key.player.replace(' ', '-')}-{zlib.crc32(repr(phases).encode()):08x}"
        player, bugs = key.player if key.player in CHOOSERS else mixed, []
        for number, (bug, hits) in enumerate(campaign.bugs.items(), start=1):
            path = f"findings/{key.game}/{player}-depth{key.depth}-trial{key.trial}-{number}.json"
            counts = {"first_message": hits.first_message, "messages": hits.messages}
            bugs.append(StoredBug(**bug._asdict(), **counts, finding=path))
        return CampaignRow(
            **key._asdict(),
            seed=self.plan.seed,
            phases=phases,
            played=tuple(campaign.played),
            seconds=round(seconds, _DIGITS),
            bugs=tuple(bugs),
            entropy=tuple(round(score, _DIGITS) for score in campaign.entropies),
            power=tuple(round(score, _DIGITS) for score in campaign.powers),
        )

    def _finding(self, bug: Bug, traced: TracedMessage) -> Finding:
        moves = zip(traced.message, traced.statuses, strict=True)
        played = (move for move, status in moves if status >= MoveStatus.PLAYED)
        return Finding(
            game=self.key.game,
            source=self.target.source,
            variant=PLAYERS[self.target.source.framework].name,
            depth=self.key.depth,
            kind=bug.kind,
            moves=tuple(map(self.target.grammar.text, played)),
            message=bug.message,
            in_precondition=traced.statuses[-1:] == (MoveStatus.BEING_CHECKED,),
            hang_limit_seconds=self.limits.hang_seconds,
            memory_limit_mb=self.limits.memory_mb,
        )
