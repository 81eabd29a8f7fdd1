"""What the parts of the benchmark share: running and timing commands, and printing tables."""
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Callable, NamedTuple, Sequence


class Setup(NamedTuple):
    inlay: str  # an absolute path
    corpus: Path
    folder: Path  # empty, and removed when the part ends


class Cost(NamedTuple):
    """In seconds. The CPU time is that of child processes."""
    cpu: float
    wall: float


def cost_of(work: Callable[[], object]) -> Cost:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    cpu_before, wall_before = cpu(), time.perf_counter()
    work()
    return Cost(cpu() - cpu_before, time.perf_counter() - wall_before)


def run(command: list[str], statuses: tuple[int, ...] = (0,), folder: str | None = None) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode not in statuses:
        sys.exit(f"{' '.join(command)} ended with {result.returncode}:\n{result.stderr[:2000]}")
    return result.stderr


def best_costs(works: Sequence[Callable[[], object]], rounds: int) -> list[Cost]:
    """They take turns, so that a change in the machine's load hits all."""
    costs = [[cost_of(work) for work in works] for _ in range(rounds)]
    return [Cost(min(cost.cpu for cost in column), min(cost.wall for cost in column))
            for column in zip(*costs)]


def peak_megabytes(command: list[str]) -> float:
    """A child of this process would count this process's own memory."""
    return int(run(["/usr/bin/time", "-f", "%M", *command]).split()[-1]) / 1024


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(title: str, labels: Sequence[str], figures: Sequence[str]) -> None:
    """Starts a Markdown table. The columns of figures come last, and are aligned right."""
    print(f"\n{title}\n")
    print_row(*labels, *figures)
    print("|" + "---|" * len(labels) + "--:|" * len(figures))
