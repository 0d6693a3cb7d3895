"""What a trial did not measure, and what makes its figures look better than they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from analyst_app.base.wording import counted
from analyst_app.workflows.training.labelled import Failed

_EXAMPLES = 5


@dataclass(frozen=True)
class Caution:
    summary: str
    """It names no person and no photo, so it may go in any report."""
    examples: Sequence[str] = ()

    def __str__(self) -> str:
        shown = "; ".join(example.rstrip(".") for example in self.examples[:_EXAMPLES])
        beyond = len(self.examples) - _EXAMPLES
        more = f"; and {beyond:,} more" if beyond > 0 else ""
        return f"{self.summary} {shown}{more}." if shown else self.summary


def listing(finding: str, noun: str, examples: Sequence[str]) -> list[Caution]:
    """Empty if there are no examples."""
    count = counted(len(examples), noun, "people" if noun == "person" else "")
    return [Caution(f"{finding}: {count}.", examples)] if examples else []


def by_cause(fate: str, noun: str, failures: Iterable[Failed]) -> list[Caution]:
    reasons = defaultdict(list)
    for each in failures:
        cause = each.cause[0].lower() + each.cause[1:].rstrip(".")
        reasons[cause].append(each.reason.removesuffix(f": {each.cause}"))
    return [it for cause in reasons for it in listing(f"{fate}, as {cause}", noun, reasons[cause])]
