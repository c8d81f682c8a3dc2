"""Finds an embedding model's files, and reads from them how the model is to be used."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

# The smallest build first: int8 ranks as well as full precision.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
# The sentence-transformers library keeps a model's pooling and its prefixes in these.
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"


class Files(NamedTuple):
    weights: Path
    tokenizer: Path


class Usage(NamedTuple):
    """Which tokens stand for a text, and what the model expects in front of it."""

    pooling: Literal["mean", "first", "last"] = "mean"
    query_prefix: str = ""
    passage_prefix: str = ""


def locate(name: str, cache: Path) -> Files:
    """Find a model's weights and its tokenizer, fetching them if need be."""
    if Path(name).is_absolute():
        weights = next((Path(name, f) for f in WEIGHTS if Path(name, f).is_file()), None)
        if not weights or not Path(name, TOKENIZER).is_file():
            raise FileNotFoundError("the folder needs tokenizer.json and model.onnx")
        return Files(weights, Path(name, TOKENIZER))
    snapshots = cache.glob(f"models--{name.replace('/', '--')}/snapshots/*")
    for snapshot in sorted(snapshots, key=lambda folder: folder.name != DEFAULT_REVISION):
        with suppress(FileNotFoundError):
            return locate(str(snapshot), cache)
    # Someone who has set the hub's own cache may have filled it for working offline.
    shared = any(variable in os.environ for variable in ("HF_HOME", "HF_HUB_CACHE"))
    return _download(name, None if shared else cache)


def usage(name: str, files: Files) -> Usage:
    pooling = _json(files.tokenizer.parent / POOLING)
    prompts = _json(files.tokenizer.parent / PROMPTS).get("prompts") or {}
    # The E5 models say only on their model cards that they need these.
    if not any(prompts.values()) and re.search(r"\be5-", Path(name).name, re.IGNORECASE):
        prompts = {"query": "query: ", "passage": "passage: "}
    found = Usage(
        query_prefix=prompts.get("query") or "",
        passage_prefix=prompts.get("passage") or prompts.get("document") or "",
    )
    if pooling.get("pooling_mode_cls_token"):
        return found._replace(pooling="first")
    return found._replace(pooling="last") if pooling.get("pooling_mode_lasttoken") else found


def digest(files: Files, used_as: Usage) -> str:
    """Digest all that decides a memory's vectors."""
    found = hashlib.sha256(f"{used_as.pooling} {used_as.passage_prefix}".encode())
    for path in files:
        with path.open("rb") as file:
            found.update(hashlib.file_digest(file, "sha256").digest())
    return found.hexdigest()


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _download(name: str, folder: Path | None) -> Files:
    import huggingface_hub as hub

    revision = DEFAULT_REVISION if name == DEFAULT_MODEL else None

    def fetch(*choices: str) -> Path:
        for file in choices:
            if isinstance(cached := hub.try_to_load_from_cache(name, file, folder, revision), str):
                return Path(cached)
        for file in choices:
            with suppress(hub.errors.RemoteEntryNotFoundError):
                return Path(hub.hf_hub_download(name, file, cache_dir=folder, revision=revision))
        raise FileNotFoundError(f"the hub has no {choices[0]} for it")

    weights = fetch(*WEIGHTS)
    for optional in () if revision else (POOLING, PROMPTS):
        with suppress(FileNotFoundError):
            fetch(optional)
    # The tokenizer comes last, so a download that was interrupted does not look complete.
    return Files(weights, fetch(TOKENIZER))
