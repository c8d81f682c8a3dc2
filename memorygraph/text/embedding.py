"""Turns text into vectors with a local ONNX sentence model."""

import os
from pathlib import Path

import numpy as np
import tokenizers
from numpy.typing import NDArray

# Otherwise ONNX Runtime keeps an identifier of the machine, and reports its use to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Vector = NDArray[np.float32]

# The smallest build first: int8 ranks as well as full precision.
MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
PASSAGE_TOKENS = 200
PASSAGE_OVERLAP = 30
TITLE_TOKENS = 60
TITLE_SHARE = 0.6


class Model:
    """A loaded model. Its vectors have length 1 and `size` numbers."""

    def __init__(self, name: str, cache: Path, size: int) -> None:
        """Load a folder, or a model of the Hugging Face hub, which is fetched only once."""
        weights, tokenizer_file = locate(name, cache)
        spec = tokenizers.Tokenizer.from_file(str(tokenizer_file))
        spec.padding = spec.truncation = None
        tokenizers.set_max_threads(1)
        self._tokenizer = spec.compile()
        # The markers that the model expects around a text, such as [CLS] and [SEP].
        self._markers = list(self._tokenizer.encode("").ids)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._projection = _projection(self._states([]).shape[1], size)

    def passages(self, title: str, text: str) -> list[tuple[float, list[float]]]:
        """Embed a text in overlapping passages, each tinted by the title, with its position."""
        heading = self._ids(title)[:TITLE_TOKENS]
        tint = TITLE_SHARE * _unit(self._states(heading).mean(axis=0)) if heading else 0
        ids = heading + self._ids(text)
        starts = range(0, max(1, len(ids) - PASSAGE_OVERLAP), PASSAGE_TOKENS - PASSAGE_OVERLAP)
        pooled = (self._states(ids[at : at + PASSAGE_TOKENS]).mean(axis=0) for at in starts)
        return [
            (at / max(1, len(ids)), self._finish(_unit(vector) + tint))
            for at, vector in zip(starts, pooled, strict=True)
        ]

    def query(self, text: str) -> list[float]:
        """Embed a question. A long one keeps its two ends."""
        ids, half = self._ids(text), PASSAGE_TOKENS // 2
        return self._finish(self._states(ids[:half] + ids[half:][-half:]).mean(axis=0))

    def knows(self, word: str) -> bool:
        """Tell whether a word is in the model's vocabulary, and so is no typo."""
        return len(self._ids(word)) == 1

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _states(self, ids: list[int]) -> Vector:
        # One text at a time: in a batch, int8 scaling would make a vector depend on its company.
        row = np.array([[*self._markers[:-1], *ids, *self._markers[-1:]]], dtype=np.int64)
        feed = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": row * 0}
        states: Vector = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return states

    def _finish(self, vector: Vector) -> list[float]:
        fitted = vector if self._projection is None else vector @ self._projection
        return [float(number) for number in _unit(fitted).tolist()]


def _unit(vector: Vector) -> Vector:
    return (vector / (np.linalg.norm(vector) or 1)).astype(np.float32)


def _projection(width: int, size: int) -> Vector | None:
    """A fixed orthogonal map into the store's vector size. It keeps cosines, or nearly."""
    if width == size:
        return None
    side = max(width, size)
    # NumPy promises that RandomState gives the same numbers in every release.
    basis, _ = np.linalg.qr(np.random.RandomState(0).standard_normal((side, side)))
    return basis[:width, :size].astype(np.float32)


def locate(name: str, cache: Path) -> tuple[Path, Path]:
    """Find a model's weights and its tokenizer, fetching them if need be."""
    if Path(name).is_absolute():
        weights = next((Path(name, f) for f in MODEL_FILES if Path(name, f).is_file()), None)
        if not weights or not Path(name, "tokenizer.json").is_file():
            raise FileNotFoundError("the folder needs tokenizer.json and model.onnx")
        return weights, Path(name, "tokenizer.json")
    # Someone who has set the hub's own cache may have filled it for working offline.
    shared = any(variable in os.environ for variable in ("HF_HOME", "HF_HUB_CACHE"))
    folder = None if shared else cache
    for snapshot in cache.glob(f"models--{name.replace('/', '--')}/snapshots/*"):
        try:
            return locate(str(snapshot), cache)
        except FileNotFoundError:
            continue
    return _fetch(name, MODEL_FILES, folder), _fetch(name, ("tokenizer.json",), folder)


def _fetch(name: str, choices: tuple[str, ...], folder: Path | None) -> Path:
    import huggingface_hub as hub

    for file in choices:
        if isinstance(cached := hub.try_to_load_from_cache(name, file, folder), str):
            return Path(cached)
    for file in choices:
        try:
            return Path(hub.hf_hub_download(name, file, cache_dir=folder))
        except hub.errors.RemoteEntryNotFoundError:
            continue
    raise FileNotFoundError(f"the hub has no {choices[0]} for it")
