"""Scores recall with one signal switched off at a time, on the stores that the quality run left."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from memorygraph import settings
from memorygraph.daemon.service import Service
from memorygraph.models.requests import RecallMemories
from memorygraph.operations.runtime.context import Workspace
from memorygraph.repository.projects import Project
from memorygraph.search.recall import Recall, Signals
from memorygraph.store.search import Filter
from memorygraph.store.session import When
from scripts.bench import data
from scripts.bench.data import Corpus, Json
from scripts.bench.systems import WORK

VARIANTS = {
    "Everything": Signals(),
    "No embeddings": Signals(meaning=0),
    "No keywords": Signals(meaning=1),
    "No shared files": Signals(shared_files=0),
    "No spreading along links": Signals(links=0),
    "No date named in the question": Signals(named_date=0),
    "No speaker named in the question": Signals(named_speaker=0),
    "No discount for short turns": Signals(short_turns=0),
    "No typo correction": Signals(typos=False),
    "No importance, recency or project": Signals(importance=0, recency=0, own_project=0),
}


@contextmanager
def opened(corpus: Corpus) -> Iterator[tuple[Workspace, dict[str, str]]]:
    """Open a corpus's store in this process, with the document of each memory id."""
    os.environ["HF_HOME"] = str(WORK / "hub")
    home = WORK / "homes" / f"Ours-{corpus.name}"
    service = Service(settings.load({"MEMORYGRAPH_HOME": str(home / ".memorygraph")}))
    try:
        service.workspace.vectors.want(None)
        service.workspace.vectors.await_fresh()
        if not service.workspace.vectors.model:
            raise RuntimeError(service.workspace.vectors.state)
        yield service.workspace, json.loads((home / "ids.json").read_text())
    finally:
        service.close()


def run(corpora: list[Corpus], variants: Mapping[str, Signals] = VARIANTS) -> Json:
    """Give each query's scores by variant and family, and how foreign queries are answered."""
    scores: Json = {name: {} for name in variants}
    unanswered: Json = {}
    for corpus in corpora:
        with opened(corpus) as (workspace, documents):

            def ask(query: Json, signals: Signals, workspace: Workspace = workspace) -> list[str]:
                request = RecallMemories.parse(data.as_recall(query))
                found = workspace.store.read(
                    lambda reader: Recall(
                        reader.at(When(request.as_of)),
                        workspace.vectors,
                        request,
                        Filter(),
                        Project(),
                        signals,
                    ).hits()
                )
                return [hit.memory.id for hit in found.hits]

            for name, signals in variants.items():
                scores[name].setdefault(corpus.family, []).extend(
                    data.scores([documents[key] for key in ask(q, signals)], q["relevant"])
                    for q in corpus.queries
                )
            foreign = [
                q for other in corpora if other.family != corpus.family for q in other.queries
            ]
            unanswered.setdefault(corpus.family, []).extend(
                not ask({"text": query["text"]}, Signals())
                for query in foreign[:: max(1, len(foreign) // 100)]
            )
    return {"scores": scores, "unanswered": unanswered}
