"""Shows tables as Markdown, and as a plot of Skerry's lead."""

import math
from pathlib import Path
from statistics import median

from matplotlib import rc_context
from matplotlib.figure import Figure

from bench.suites import Samples, Table


def leads(table: Table, samples: Samples, other: str) -> list[float]:
    """Returns how many times better Skerry did in each turn that both finished."""
    pairs = [pair for pair in zip(samples["Skerry"], samples[other], strict=True) if math.inf not in pair]
    return [ours / theirs if table.more_is_better else theirs / ours for ours, theirs in pairs]


def is_skerry(contender: str) -> bool:
    return contender.startswith("Skerry")


def figure(x: float) -> str:
    return f"{x:,.0f}" if x >= 100 else f"{x:.3g}"


def cell(table: Table, samples: Samples, name: str) -> str:
    if name not in samples:
        return ""
    turns, missed = len(samples[name]), samples[name].count(math.inf)
    if missed == turns:
        return "missed"
    text = figure(median(x for x in samples[name] if x != math.inf))
    if missed:
        text += f", missed {missed} of {turns}"
    if not is_skerry(name) and not table.counts_wins and (ratios := leads(table, samples, name)):
        text += f" (**{figure(median(ratios))}×**, {figure(min(ratios))} to {figure(max(ratios))})"
    return text


def wins(table: Table, other: str) -> str:
    """Compares medians, in which a miss counts as the worst."""
    sign = 1 if table.more_is_better else -1
    pairs = [(sign * median(samples["Skerry"]), sign * median(samples[other])) for samples in table.rows.values()]
    ahead, behind = sum(ours > theirs for ours, theirs in pairs), sum(ours < theirs for ours, theirs in pairs)
    return f"{ahead}, {len(pairs) - ahead - behind}, {behind}"


def markdown(table: Table) -> str:
    names = list(dict.fromkeys(name for samples in table.rows.values() for name in samples))
    lines = [[table.unit.capitalize(), *names], ["---"] * (1 + len(names))]
    lines += [[label, *(cell(table, samples, name) for name in names)] for label, samples in table.rows.items()]
    if table.counts_wins:
        lines.append(["Skerry is ahead, level, behind", *("" if is_skerry(n) else wins(table, n) for n in names)])
    return f"## {table.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def plot(tables: list[Table], path: Path) -> None:
    """Gives each table a panel, with a dot at each median lead and a line through its range."""
    heights = [len(table.rows) + 1 for table in tables]
    picture = Figure(figsize=(8, 0.8 + 0.3 * sum(heights)), layout="constrained")
    panels = picture.subplots(len(tables), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    colours: dict[str, str] = {}
    for table, panel in zip(tables, panels, strict=True):
        dots = {}
        for row, samples in enumerate(table.rows.values()):
            for name in samples:
                if not is_skerry(name) and (ratios := leads(table, samples, name)):
                    colour = colours.setdefault(name, f"C{len(colours)}")
                    panel.plot([min(ratios), max(ratios)], [row, row], color=colour)
                    (dots[name],) = panel.plot(median(ratios), row, "o", color=colour)
                    if len(ratios) < len(samples[name]):
                        panel.plot(median(ratios), row, ".", color="white")
        panel.axvline(1, color="grey", linewidth=1)
        panel.set(title=table.title, xscale="log", ylim=(len(table.rows) - 0.5, -0.5))
        panel.set_yticks(range(len(table.rows)), list(table.rows))
        panel.xaxis.set_major_formatter("{x:g}×")
        panel.grid(axis="x", alpha=0.3)
        if dots:
            panel.legend(dots.values(), dots, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    panels[-1].set_xlabel("Skerry's lead; left of 1× it loses. A ring leaves out turns in which either missed.")
    with rc_context({"svg.fonttype": "none"}):
        picture.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
