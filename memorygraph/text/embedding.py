"""Turns text into vectors with a local ONNX sentence model."""

import os
import re
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import tokenizers
from numpy.typing import NDArray

from memorygraph.text import model_files

# Otherwise ONNX Runtime keeps an identifier of the machine, and reports its use to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Vector = NDArray[np.float32]

PASSAGE_TOKENS = 200
PASSAGE_OVERLAP = 30
TITLE_TOKENS = 60
TITLE_SHARE = 0.6

# None of these questions has anything to do with any of these notes.
QUESTIONS = (
    "why is the page so slow",
    "how do we ship a new version",
    "users cannot sign in",
    "recipe for lentil soup",
    "who won the match",
    "TypeError: undefined is not a function",
    "is it going to rain tomorrow",
    "rename this variable",
)
NOTES = (
    "Old log files are never deleted, so the volume runs out of space.",
    "Invoices are numbered without gaps, as the law requires.",
    "The cat sleeps on the windowsill in the afternoon.",
    "Thumbnails are made by a background worker.",
    "We chose the blue logo because it prints well.",
    "Set the thermostat to nineteen degrees in winter.",
    "The parser keeps comments and blank lines.",
    "Trains to the coast leave every hour.",
)
# The mean and the deviation of the default model's cosines on them.
CHANCE_MEAN, CHANCE_DEVIATION = 0.022, 0.064

# With fewer tokens than this in a script, a model only spells that script's words out.
TOKENS_OF_A_KNOWN_SCRIPT = 1000
# Letters for each token. A model cuts the words of a language that it does not know into crumbs.
CRUMBS, WHOLE_WORDS = 2.5, 3.3
_LETTERS = re.compile(r"[^\W\d_]+")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,30}(?=[,.?!:]?(?:\s|$))")


class Model:
    """A loaded model. Its vectors have length 1 and `size` numbers.

    Two models with the same `digest` give the same vectors, whatever they are called.
    """

    def __init__(self, name: str, cache: Path, size: int) -> None:
        """Load a folder, or a model of the Hugging Face hub, which is fetched only once."""
        files = model_files.locate(name, cache)
        self._usage = model_files.usage(name, files)
        self.digest = model_files.digest(files, self._usage)
        spec = tokenizers.Tokenizer.from_file(str(files.tokenizer))
        spec.padding = spec.truncation = None
        tokenizers.set_max_threads(1)
        self._tokenizer = spec.compile()
        # The markers that the model expects around a text, such as [CLS] and [SEP].
        self._markers = list(self._tokenizer.encode("").ids)
        scripts = Counter(_script(token[-1]) for token in self._tokenizer.get_vocab() if token)
        self._scripts = {s for s, count in scripts.items() if count >= TOKENS_OF_A_KNOWN_SCRIPT}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            files.weights, options, ["CPUExecutionProvider"]
        )
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._projection = _projection(len(self._pooled("", [])), size)
        self._chance_mean, self._chance_deviation = self._measure_chance()

    def passages(self, title: str, text: str) -> list[tuple[float, list[float]]]:
        """Embed a text in overlapping passages, each tinted by the title, with its position."""
        prefix, heading = self._usage.passage_prefix, self._ids(title)[:TITLE_TOKENS]
        tint = TITLE_SHARE * _unit(self._pooled(prefix, heading)) if heading else 0
        ids = heading + self._ids(text)
        starts = range(0, max(1, len(ids) - PASSAGE_OVERLAP), PASSAGE_TOKENS - PASSAGE_OVERLAP)
        pooled = (self._pooled(prefix, ids[at : at + PASSAGE_TOKENS]) for at in starts)
        return [
            (at / max(1, len(ids)), self._finish(_unit(vector) + tint))
            for at, vector in zip(starts, pooled, strict=True)
        ]

    def query(self, text: str) -> list[float]:
        """Embed a question. A long one keeps its two ends."""
        ids, half = self._ids(text), PASSAGE_TOKENS // 2
        return self._finish(self._pooled(self._usage.query_prefix, ids[:half] + ids[half:][-half:]))

    def calibrated(self, cosine: float) -> float:
        """Give the cosine that is as far above chance for the default model as this one is here.

        Recall's thresholds are set for the default model. Others put unrelated texts at 0.7.
        """
        deviations = (cosine - self._chance_mean) / self._chance_deviation
        return round(CHANCE_MEAN + deviations * CHANCE_DEVIATION, 5)

    def knows(self, word: str) -> bool:
        """Tell whether a word is in the model's vocabulary, and so is no typo."""
        return len(self._ids(word)) == 1

    def familiarity(self, text: str) -> float:
        """How well the model can read a text, from 0 to 1.

        All texts that it cannot read look alike to it, so their cosines are high and mean nothing.
        """
        text = text[:2000]
        scripts = [_script(letter) for word in _LETTERS.findall(text) for letter in word]
        if not scripts:
            return 0
        readable = sum(script in self._scripts for script in scripts) / len(scripts)
        # Identifiers are cut up in any language, and a few rare words say nothing of the rest.
        words = [
            word
            for word in _PLAIN_WORD.findall(text)
            if word[1:].islower() and _script(word[0]) == "LATIN"
        ]
        if len(words) < 3:
            return readable
        letters_a_token = sum(map(len, words)) / max(1, len(self._ids(" ".join(words))))
        return readable * min(1, max(0, (letters_a_token - CRUMBS) / (WHOLE_WORDS - CRUMBS)))

    def _measure_chance(self) -> tuple[float, float]:
        questions = np.array([self.query(question) for question in QUESTIONS])
        notes = np.array([self.passages("", note)[0][1] for note in NOTES])
        cosines = questions @ notes.T
        return float(cosines.mean()), max(0.001, float(cosines.std()))

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _pooled(self, prefix: str, ids: list[int]) -> Vector:
        states = self._states([*self._ids(prefix.strip()), *ids])
        pooled: Vector = states
        if states.ndim > 1 and self._usage.pooling == "mean":
            pooled = states.mean(axis=0)
        elif states.ndim > 1:
            pooled = states[0 if self._usage.pooling == "first" else -1]
        return pooled

    def _states(self, ids: list[int]) -> Vector:
        """One vector for each token, or a single one from a model that pools by itself."""
        # One text at a time: in a batch, int8 scaling would make a vector depend on its company.
        row = np.array([[*self._markers[:-1], *ids, *self._markers[-1:]]], dtype=np.int64)
        feed = {
            "input_ids": row,
            "attention_mask": np.ones_like(row),
            "token_type_ids": np.zeros_like(row),
            "position_ids": np.arange(row.size, dtype=np.int64).reshape(row.shape),
        }
        states: Vector = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return states

    def _finish(self, vector: Vector) -> list[float]:
        fitted = vector if self._projection is None else vector @ self._projection
        return [float(number) for number in _unit(fitted).tolist()]


def _script(letter: str) -> str:
    """LATIN, CYRILLIC, CJK and so on. The two Japanese syllabaries count as one."""
    script = unicodedata.name(letter, "").partition(" ")[0]
    return "HIRAGANA" if script.startswith("KATAKANA") else script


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
