"""The thesis's claims, each with its verdict and evidence."""

from collections import Counter

from gamefuzz.analysis.cells import Grid, Metric
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.thesis.agreement import plain_means
from gamefuzz.analysis.thesis.claims import Judgement, Verdict, judge_claims
from gamefuzz.analysis.thesis.published import THESIS_FLAGS, Claim, ClaimKind
from gamefuzz.report.answer import lead_text
from gamefuzz.report.page import Block, Section, Text
from gamefuzz.report.tables import Entry, Table
from gamefuzz.report.wording import listed
from gamefuzz.variants import THESIS_VARIANTS, VARIANTS


def statement(grid: Grid, claim: Claim) -> str:
    rivals = listed([grid.display_name(rival) for rival in claim.rivals])
    first, last = claim.depths[0], claim.depths[-1]
    verb = "is faster than" if claim.metric is Metric.SECONDS else "needs fewer execs than"
    match claim.kind:
        case ClaimKind.BEATS:
            said = f"{verb} {rivals} on the whole, within depths {first} to {last}"
        case ClaimKind.BEATS_ALWAYS:
            said = f"{verb} {rivals} at every depth up to {last}"
        case ClaimKind.FINDS:
            said = f"finds the bug within 150 s up to depth {last}, and no deeper"
        case ClaimKind.FAILS:
            said = f"does not find the bug within 150 s from depth {first} on"
            said += ", but does before" * (first > 1)
    return f"{grid.display_name(claim.variant)} {said}"


def _row(grid: Grid, judgement: Judgement) -> list[Entry]:
    claim, evidence = judgement.claim, judgement.evidence
    if judgement.pair:
        evidence = f"{lead_text(grid, judgement.pair, claim.metric)}, {evidence}"
    return [claim.game, claim.section, statement(grid, claim), judgement.verdict.value, evidence]


def claims_section(study: Study) -> Section | None:
    """Returns None if the experiment shares no game and variant with the thesis."""
    grid, config = study.grid, study.grid.manifest.config
    if not plain_means(grid):
        return None
    judgements = judge_claims(study)
    verdicts = Counter(judgement.verdict for judgement in judgements)
    tally = ", ".join(f"{verdict}: {verdicts[verdict]}" for verdict in Verdict)
    blocks: list[Block] = [
        Text(
            'Section 5.3 and chapter 6 of C. Cebeci, "Automatic generation of efficient fuzzers '
            'for games using libFuzzer and RuleBook" (2024), against these trials under the '
            f"{config.profile_text} profile ({tally}). The code and the machine are not the "
            "thesis's own, so a contradiction says that a claim does not carry over, not that it "
            "was measured wrongly."
        )
    ]
    entries = {
        label: entry
        for label, entry in config.variants.items()
        if label == entry.variant and VARIANTS.get(label) in THESIS_VARIANTS
    }
    shown = {grid.display_name(label): entry for label, entry in entries.items()}
    tuned = [name for name, it in shown.items() if not it.libfuzzer.items() <= THESIS_FLAGS.items()]
    if tuned:
        note = (
            f"The thesis used libFuzzer's defaults, and this run changes them for {listed(tuned)}."
        )
        blocks.append(Text(note, warning=True))
    if changed := [name for name, it in shown.items() if it.settings != it.libfuzzer]:
        note = f"This run gives {listed(changed)} parts or settings that the thesis did not have."
        blocks.append(Text(note, warning=True))
    if switched := [grid.display_name(it) for it in entries if config.switches_of(it)]:
        note = f"This run switches some of the profile's differences for {listed(switched)}."
        blocks.append(Text(note, warning=True))
    caption = (
        "Each claim is judged on the depths that were run, which its evidence names. A claim "
        "against several variants shows the comparison that decided it."
    )
    columns = ["game", "section", "claim", "verdict", "evidence"]
    rows = [_row(grid, judgement) for judgement in judgements]
    blocks.append(Table("claims", caption, columns, rows))
    return Section("claims", "The thesis's claims", blocks)
