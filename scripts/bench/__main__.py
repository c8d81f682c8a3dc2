"""Runs the benchmarks and rewrites the tables of docs/internals/benchmarks.md."""

import argparse
import asyncio
import json
import subprocess
from pathlib import Path

from scripts.bench import (
    ablation,
    against,
    data,
    engines,
    hooks,
    load,
    measure,
    neo4j_scale,
    overheads,
    peers,
    promptness,
    report,
    scale,
)
from scripts.bench.data import Json
from scripts.bench.systems import WORK, Ours, OursByKeywords, System

SYSTEMS: dict[str, type[System]] = {
    "ours": Ours,
    "keywords": OursByKeywords,
    "memory-service": peers.MemoryService,
    "basic-memory": peers.BasicMemory,
    "mem0": peers.Mem0,
    "original": peers.Original,
    "reference": peers.ReferenceServer,
}
# These need the environment of `make bench-engines`.
ON_ENGINES = ("engines", "neo4j-scale")
PARTS = (
    *SYSTEMS,
    "hooks",
    "speed",
    "overheads",
    "ablation",
    "scale",
    "load",
    "promptness",
    *ON_ENGINES,
)
RESULTS = WORK / "results"


def reports_among(corpora: list[data.Corpus]) -> data.Corpus:
    return next(c for c in corpora if not c.is_conversation and not c.is_history)


async def run_part(part: str, corpora: list[data.Corpus], sizes: list[int]) -> Json:
    if part == "ablation":
        return ablation.run(corpora)
    if part == "hooks":
        return hooks.run(next((c.documents[-2000:] for c in corpora if c.is_history), []))
    reports = reports_among(corpora)
    if part == "speed":
        return await measure.speed(
            [k for k in SYSTEMS.values() if k is not peers.BasicMemory], reports
        )
    if part == "overheads":
        return overheads.run(reports)
    if part == "load":
        return await load.run(reports)
    if part == "promptness":
        return await promptness.run(reports)
    if part == "neo4j-scale":
        return {"sizes": [await neo4j_scale.run(reports, size) for size in sizes]}
    if part == "engines":
        return await engines.run(reports)
    if part == "scale":
        return {"sizes": [await scale.run(reports, size) for size in sizes]}
    result: Json = {"name": SYSTEMS[part].name, "scores": {}}
    for corpus in corpora:
        measured = await measure.quality(SYSTEMS[part], corpus)
        result["scores"].setdefault(corpus.family, []).extend(measured["scores"])
    return result


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.bench", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of evaluation sets")
    # basic-memory takes half an hour by itself.
    usual = [part for part in PARTS if part not in ("basic-memory", *ON_ENGINES)]
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=usual)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1000, 10_000, 100_000])
    parser.add_argument("--against", metavar="COMMIT", help="only compare with it; write no page")
    options = parser.parse_args()
    corpora = data.load(options.data)
    if options.against:
        print(asyncio.run(against.table(options.against, reports_among(corpora))))
        return
    RESULTS.mkdir(parents=True, exist_ok=True)
    for part in options.parts:
        print(f"Measuring: {part}", flush=True)
        try:
            result = asyncio.run(run_part(part, corpora, options.sizes))
        except subprocess.CalledProcessError as error:
            if part in ("ours", "keywords", "scale", "promptness", *ON_ENGINES):
                raise
            print(f"Left out, because it does not install: {error}")
            continue
        (RESULTS / f"{part}.json").write_text(json.dumps(result))
    files = {part: RESULTS / f"{part}.json" for part in PARTS}
    report.publish({part: json.loads(f.read_text()) for part, f in files.items() if f.exists()})


if __name__ == "__main__":
    main()
