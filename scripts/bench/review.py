"""Scores `review` on the hooks' set, with the cases of review_cases.yaml planted in it.

Its thresholds were chosen on the set's own cases, so those are counted apart. A finding is real if
it pairs two memories that are labelled as a case. Run `python -m scripts.bench.review`.
"""

import json
from collections import Counter
from pathlib import Path

import yaml

from memorygraph.client.client import Client
from scripts.bench import hooks
from scripts.bench.data import Json

KINDS = {"twin_of": "twin", "should_replace": "rival", "should_solve": "fix"}


def run() -> Json:
    planted = yaml.safe_load(Path(__file__).with_name("review_cases.yaml").read_bytes())
    own = {project: content["memories"] for project, content in hooks.load().items()}
    cases = {"own": _cases(own), "planted": _cases(planted)}
    with hooks.filled() as (client, folder):
        for project, memories in planted.items():
            client.call(
                "import_records", {"records": hooks.records(project, folder / project, memories)}
            )
        hooks.await_vectors(client)
        result = {"Default settings": _score(client, cases)}
        client.caller["embeddings"] = False
        return result | {"Embeddings off": _score(client, cases)}


def _cases(projects: Json) -> dict[frozenset[str], str]:
    return {
        frozenset((f"{project}/{memory['id']}", f"{project}/{memory[label]}")): kind
        for project, memories in projects.items()
        for memory in memories
        for label, kind in KINDS.items()
        if label in memory
    }


def _score(client: Client, cases: dict[str, dict[frozenset[str], str]]) -> Counter[str]:
    found = {frozenset(each["ids"]): each["kind"] for each in client.call("review")["findings"]}
    counts = Counter(findings=len(found))
    for name, pairs in cases.items():
        counts[f"{name} cases"] = len(pairs)
        counts[f"{name} cases found"] = len(pairs.keys() & found.keys())
        counts["real findings"] += len(pairs.keys() & found.keys())
        counts["of the right kind"] += len(pairs.items() & found.items())
    return counts


if __name__ == "__main__":
    print(json.dumps(run(), indent=2))
