"""Turns results into the tables and the plot of the benchmark page."""

import statistics

from scripts import pages
from scripts.bench.data import Json, mean_and_margin
from scripts.pages import table

METRICS = ("recall@5", "recall@10", "MRR@10")


def publish(results: Json) -> None:
    systems = [result for result in results.values() if "name" in result]
    sections = {"quality": _quality(systems)} if systems else {}
    if "speed" in results:
        sections["speed"] = _speed(results["speed"])
    if "ablation" in results:
        sections["ablation"] = _ablation(results["ablation"])
    if "hooks" in results:
        sections["hooks"] = _hooks(results["hooks"])
    if "scale" in results:
        sections["scale"] = _scale(results["scale"]["sizes"])
        _plot(results["scale"]["sizes"])
    if "overheads" in results:
        pairs = results["overheads"].items()
        rows = [[name, f"{a:.1f}", f"{b:.1f}", f"{a / b:.2f}"] for name, (a, b) in pairs]
        sections["overheads"] = table(["On that store", "ms", "Baseline, ms", "Ratio"], rows)
    if "load" in results:
        sections["load"] = table(list(results["load"]), [list(results["load"].values())])
    if "promptness" in results:
        sections["promptness"] = _promptness(results["promptness"])
    if "neo4j-scale" in results:
        sizes = results["neo4j-scale"]["sizes"]
        sections["neo4j-scale"] = table(list(sizes[0]), [list(size.values()) for size in sizes])
    if "engines" in results:
        sections["engines"] = _engines(results["engines"])
    pages.publish(sections)


def _quality(systems: list[Json]) -> str:
    rows = [
        [
            family,
            system["name"],
            *("{:.3f} ± {:.3f}".format(*mean_and_margin([s[m] for s in scores])) for m in METRICS),
        ]
        for system in systems
        for family, scores in system["scores"].items()
    ]
    # A system that was not run again keeps its rows.
    kept = [list(row.values()) for row in pages.rows("quality")]
    latest = {(row[0], row[1]): row for row in [*kept, *rows]}
    return table(["Set", "System", *METRICS], sorted(latest.values(), key=lambda row: row[0]))


def _hooks(result: Json) -> str:
    def share(count: int, total: int) -> str:
        return f"{count} of {total} ({count / total:.0%})"

    rows = [
        [
            name,
            share(counts["given"], counts["with a right memory"]),
            share(counts["given needlessly"], counts["without"]),
            str(counts["foreign"]),
        ]
        for name, counts in result.items()
    ]
    columns = ["Got their memory", "Had none, and got something", "Got another project's"]
    return table(["Store", *columns], rows)


def _speed(speeds: Json) -> str:
    columns = {
        "Recall, ms": "{recall:.0f}",
        "Recall p95, ms": "{recall_p95:.0f}",
        "Store, ms": "{store:.1f}",
        "Initialize, s": "{initialize:.2f}",
        "Memory, MB": "{megabytes:.0f}",
        "tools/list, characters": "{tools:,}",
        "Reply, characters": "{reply:,.0f}",
    }
    rows = [
        [name, *(cell.format(**figures) for cell in columns.values())]
        for name, figures in speeds.items()
    ]
    return table(["System", *columns], rows)


def _promptness(result: Json) -> str:
    rows = [
        [name, f"{ours:.1f}", f"{other:.1f}", what, f"{ours / other:.2f}"]
        for name, (ours, other, what) in result.items()
    ]
    return table(["Measure", "Result", "Baseline", "The baseline is", "Ratio"], rows)


def _engines(result: Json) -> str:
    first, *_ = result.values()
    rows = [
        [
            name,
            *(f"{each[call] / first[call]:.1f}" for call in ("recall", "store")),
            f"{each['migrate']:.0f}",
            each["same"],
        ]
        for name, each in result.items()
    ]
    return table(["Engine", "Recall", "Store", "Migration, s", "Same rankings"], rows)


def _scale(sizes: list[Json]) -> str:
    columns = {
        "Memories": "{size:,}",
        "Recall, ms": "{recall:.0f}",
        "Recall while embedding, ms": "{recall_embedding:.0f}",
        "Store, ms": "{store:.1f}",
        "Search, ms": "{search:.0f}",
        "Briefing, ms": "{briefing:.0f}",
        "The explorer's search, ms": "{words:.0f}",
        "Edit, ms": "{edit:.0f}",
        "Delete, ms": "{delete:.0f}",
        "Import, memories a second": "{import_rate:,.0f}",
        "Daemon, MB": "{megabytes:.0f}",
        "File, MB": "{file_megabytes:.0f}",
    }
    return table(
        list(columns), [[cell.format(**size) for cell in columns.values()] for size in sizes]
    )


def _ablation(result: Json) -> str:
    whole, *_ = result["scores"].values()
    columns = [(family, metric) for family in whole for metric in METRICS[1:]]

    def cell(scores: Json, family: str, metric: str) -> str:
        if scores is whole:
            return f"{statistics.fmean(s[metric] for s in scores[family]):.3f}"
        pairs = zip(scores[family], whole[family], strict=True)
        return "{:+.3f} ± {:.3f}".format(
            *mean_and_margin([a[metric] - b[metric] for a, b in pairs])
        )

    rows = [
        [name, *(cell(scores, *column) for column in columns)]
        for name, scores in result["scores"].items()
    ]
    shares = [
        f"{statistics.fmean(empty):.0%} on {family}"
        for family, empty in result["unanswered"].items()
        if empty
    ]
    return (
        table(["Signals", *(" ".join(column) for column in columns)], rows)
        + f'\n\nQueries of the other sets get "No memories found": {", ".join(shares)}.'
    )


def _plot(sizes: list[Json]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    counts = [size["size"] for size in sizes]
    for key, label in (("recall", "recall_memories"), ("store", "store_memory")):
        axes.plot(counts, [size[key] for size in sizes], marker="o", label=label)
    axes.set(xscale="log", xlabel="Memories", ylabel="Median over stdio, ms", ylim=(0, None))
    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(pages.BENCHMARKS.with_name("latency.png"), dpi=110)
