"""One campaign: the paper's seven steps, for a number of messages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from gamefuzz.analysis.taint_payoffs import entropy, power
from gamefuzz.workflows.strategies.mutations import Mutator
from gamefuzz.workflows.strategies.nodes import NodeList
from gamefuzz.workflows.strategies.strategies import STRATEGIES, Situation
from gamefuzz.workflows.strategies.taint import Bug, Traced
from gamefuzz.workflows.strategies.templates import Template
from gamefuzz.workflows.strategies.tracer import Tracer

Mix = Mapping[str, float]
"""The chance of each strategy."""


@dataclass(frozen=True)
class Plan:
    phases: Sequence[Mix]
    """Each gets an equal share of the messages. A pure strategy is one phase with one entry."""
    messages: int
    max_moves: int
    template: Template
    seed: int


@dataclass
class Sighting:
    first_message: int
    """Counted from 1."""
    traced: Traced
    messages: int = 0


@dataclass
class Campaign:
    entropies: list[float] = field(default_factory=list)
    powers: list[float] = field(default_factory=list)
    played: list[dict[str, int]] = field(default_factory=list)
    """For each phase, how many messages each strategy made."""
    bugs: dict[Bug, Sighting] = field(default_factory=dict)


def traced_messages(tracer: Tracer, plan: Plan) -> Iterator[tuple[int, str | None, Traced]]:
    """Each message with its phase and strategy. The first is generated, and has no strategy."""
    random = Random(plan.seed)
    mutator = Mutator(tracer, random, plan.max_moves)
    now = Situation(NodeList(tracer.grammar), tracer.grammar, plan.template, random)
    traced = tracer.trace(mutator.generated())
    yield 0, None, traced
    for number in range(1, plan.messages):
        now.nodes.add(traced)
        phase = number * len(plan.phases) // plan.messages
        mix = plan.phases[phase]
        (name,) = random.choices(list(mix), list(mix.values()))
        traced = tracer.trace(mutator.mutated(*STRATEGIES[name].choose(now)))
        yield phase, name, traced


def run_campaign(tracer: Tracer, plan: Plan) -> Campaign:
    """A bug ends its message, and the campaign goes on."""
    campaign = Campaign(played=[dict.fromkeys(mix, 0) for mix in plan.phases])
    for number, (phase, name, traced) in enumerate(traced_messages(tracer, plan), start=1):
        campaign.entropies.append(entropy(traced.counts))
        campaign.powers.append(power(traced.counts))
        if name:
            campaign.played[phase][name] += 1
        if traced.bug:
            campaign.bugs.setdefault(traced.bug, Sighting(number, traced)).messages += 1
    return campaign
