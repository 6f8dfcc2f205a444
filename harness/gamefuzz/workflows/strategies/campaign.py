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
from gamefuzz.model.programs import ProgramFinding
from gamefuzz.model.tracing import Bug, Cancelled, Conditions, Reach, Traced, TracedTarget, Tracer
from gamefuzz.storage.campaigns import CampaignKey, CampaignRow, Phases, StoredBug, StoredReach
from gamefuzz.workflows.strategies.mutations import mutated
from gamefuzz.workflows.strategies.nodes import NodeList
from gamefuzz.workflows.strategies.serving import open_tracer
from gamefuzz.workflows.strategies.strategies import CHOOSERS, CampaignState
from gamefuzz.workflows.strategies.templates import Template

_DIGITS = 6
_SHARE_DIGITS = 3
CampaignResult = tuple[CampaignRow, list[Finding | ProgramFinding]]


@dataclass(frozen=True)
class CampaignPlan:
    phases: Phases
    """Each phase gets an equal share of the messages, and gives the chance of each strategy."""
    messages: int
    template: Template
    seed: int


@dataclass
class BugHits:
    """Counts the messages that ended in one bug, and keeps the first with its number from 1."""

    first_message: int
    traced: Traced
    messages: int = 0


@dataclass
class Campaign:
    entropies: list[float] = field(default_factory=list)
    powers: list[float] = field(default_factory=list)
    played: list[dict[str, int]] = field(default_factory=list)
    """For each phase, how many messages each strategy made."""
    bugs: dict[Bug, BugHits] = field(default_factory=dict)
    reaches: list[Reach] = field(default_factory=list)


def traced_messages(tracer: Tracer, plan: CampaignPlan) -> Iterator[tuple[int, str | None, Traced]]:
    """Yields each message with its phase and strategy. The grammar's first ones have none."""
    random = Random(plan.seed)
    state = CampaignState(NodeList(), plan.template, random)
    first = tracer.grammar.first_messages(random)
    for number in range(plan.messages):
        phase, name = number * len(plan.phases) // plan.messages, None
        if number < len(first):
            message = first[number]
        else:
            mix = plan.phases[phase]
            (name,) = random.choices(list(mix), list(mix.values()))
            message = mutated(tracer.grammar, random, *CHOOSERS[name](state))
        traced = tracer.trace(message)
        state.nodes.add(traced)
        yield phase, name, traced


def run_campaign(tracer: Tracer, plan: CampaignPlan) -> Campaign:
    """Scores every message of the plan. A bug ends its message, and the campaign goes on."""
    campaign = Campaign(played=[dict.fromkeys(mix, 0) for mix in plan.phases])
    for number, (phase, name, traced) in enumerate(traced_messages(tracer, plan), start=1):
        campaign.entropies.append(entropy(traced.counts))
        campaign.powers.append(power(traced.counts))
        if name:
            campaign.played[phase][name] += 1
        if traced.reach:
            campaign.reaches.append(traced.reach)
        if traced.bug:
            campaign.bugs.setdefault(traced.bug, BugHits(number, traced)).messages += 1
    return campaign


@dataclass(frozen=True)
class CampaignTask:
    """A campaign as a task for a pool. Its plan and its target decide its messages."""

    key: CampaignKey
    plan: CampaignPlan
    target: TracedTarget
    conditions: Conditions

    @property
    def binaries(self) -> Mapping[str, Path]:
        return self.target.binaries

    def relocated(self, paths: Mapping[str, Path]) -> "CampaignTask":
        return replace(self, target=self.target.relocated(paths))

    def lost(self, cause: str) -> CampaignResult:
        raise MachineError(
            f"no worker could run a campaign of {self.key.player} on {self.key.game} ({cause}); "
            "finished campaigns are kept"
        )

    def run(self, cancelled: Callable[[], bool]) -> CampaignResult | None:
        start = time.monotonic()
        try:
            with open_tracer(self.target, self.conditions, cancelled) as tracer:
                campaign = run_campaign(tracer, self.plan)
        except Cancelled:
            return None
        except InputError as error:
            raise InputError(f"{self.key.game}: {error}") from None
        findings = [
            self.target.finding(self.key.game, self.conditions, hits.traced)
            for hits in campaign.bugs.values()
        ]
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
            reach=_stored_reach(campaign.reaches) if campaign.reaches else None,
        )


def _stored_reach(reaches: list[Reach]) -> StoredReach:
    return StoredReach(
        followed=tuple(round(each.followed, _SHARE_DIGITS) for each in reaches),
        answered=sum(each.is_answered for each in reaches),
        cut_short=sum(not each.is_whole for each in reaches),
    )
