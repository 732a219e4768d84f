"""The files of a model, in a Hugging Face repository or in a folder."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from standoff import SetupError
from standoff.models import hugging_face_file, hugging_face_files, hugging_face_revision, loading

Head: TypeAlias = Literal["states", "tokens", "text"]
"""What is asked of a model: a vector for each word piece, label scores for each word piece, or
label scores for the whole text."""

CLASSIFIERS: dict[Head, str] = {
    "tokens": "ForTokenClassification",
    "text": "ForSequenceClassification",
}
"""How `architectures` in `config.json` names a model that was trained with each head."""

MODEL_FILE = re.compile(
    r"(?!\.|checkpoint-|runs/|trainer_state|.*_results\.json)"
    r"(.*\.(json|txt|model|codes|py|safetensors|onnx|onnx[._]data)|pytorch_model.*\.bin)"
)
"""Matches the files of a folder that a model may read, and not the logs and copies of training."""

ENCODER_LAYER = re.compile(r"(^|\.)(encoder|transformer)\.layer\.\d")
LEFT_OVER = re.compile(
    r"(^|\.)(cls|lm_head|\w+_predictions|vocab_\w+|pooler)\."  # the heads of pre-training
    r"|loss|criterion|(class|pos)_weight"  # the settings of the loss
    r"|position_embeddings\.|(_ids|\._weight|masked_bias)$"  # what older libraries saved
)
"""Matches the weights that a classifier's checkpoint may hold, and that no prediction uses."""


def is_path(model: str) -> bool:
    """Tell whether a model's name can only be a path, such as `./tuned` or `~/models/ner`."""
    return model.startswith((".", "~")) or Path(model).is_absolute()


@dataclass(frozen=True)
class Checkpoint:
    """A model's files. Those of a repository are fetched one by one, when first read."""

    source: str | Path
    """The name of a repository, or a folder."""
    revision: str | None = None

    def __str__(self) -> str:
        return str(self.source)

    @cached_property
    def commit(self) -> str | None:
        """The commit of a repository. A folder has none."""
        if isinstance(self.source, Path):
            return None
        return hugging_face_revision(self.source, self.revision)

    @cached_property
    def names(self) -> Sequence[str]:
        """The names of the files. In a folder, those at the top or one level down."""
        if not isinstance(self.source, Path):
            return hugging_face_files(self.source, self.revision)
        if not self.source.is_dir():
            raise SetupError(f"The model folder {self.source} does not exist.")
        paths = (path for pattern in ("*", "*/*") for path in self.source.glob(pattern))
        return sorted(path.relative_to(self.source).as_posix() for path in paths if path.is_file())

    def local_files(self) -> list[Path]:
        """Return the files of a folder that can affect results, without what training leaves."""
        if not isinstance(self.source, Path):
            return []
        return [self.source / name for name in self.names if MODEL_FILE.fullmatch(name)]

    def file(self, name: str) -> Path:
        """Return the path of one file."""
        if name not in self.names:
            raise SetupError(f"The model {self} has no file {name}.")
        if isinstance(self.source, Path):
            return self.source / name
        return hugging_face_file(self.source, name, self.commit)

    def settings(self, name: str) -> Any:
        """Return the content of a JSON file, or an empty mapping if there is no such file."""
        if name not in self.names:
            return {}
        with loading(path := self.file(name)):
            return json.loads(path.read_bytes())

    @cached_property
    def config(self) -> dict[str, Any]:
        """The content of `config.json`."""
        if "config.json" not in self.names:
            raise SetupError(
                f"{self} has no config.json, so it is not a transformer as `save_pretrained`"
                " writes one."
            )
        return dict(self.settings("config.json"))

    @cached_property
    def safetensors(self) -> Sequence[str]:
        """The names of the files that hold the weights in the safetensors format, if any do."""
        if "model.safetensors" in self.names:
            return ["model.safetensors"]
        shards = self.settings("model.safetensors.index.json").get("weight_map", {})
        return sorted(set(shards.values()))

    @cached_property
    def labels(self) -> Sequence[str]:
        """The names of a classifier's labels, in the order of its outputs."""
        named = self.config.get("id2label") or {}
        count = len(named) or self.config.get("num_labels", 2)
        return tuple(str(named.get(str(number), f"LABEL_{number}")) for number in range(count))

    @property
    def head(self) -> Head:
        """The head that the model was saved with."""
        saved = " ".join(self.config.get("architectures") or ())
        return next((head for head, name in CLASSIFIERS.items() if name in saved), "states")

    def require(self, head: Head) -> None:
        """Refuse a model that was trained for another task, since its labels would be noise."""
        saved = self.config.get("architectures")
        if head != "states" and saved and head != self.head:
            steps = {"tokens": "token-classifier", "text": "text-classifier", "states": "embedder"}
            raise SetupError(
                f"{self} is a {saved[0]}, and `{steps[head]}` needs a model trained"
                f" {CLASSIFIERS[head]}. Choose another model, or use `{steps[self.head]}`."
            )

    def refuse_unused(self, head: Head, weights: Iterable[str]) -> None:
        """Refuse a model that has a part which was not loaded, such as a CRF or an adapter.

        Without that part it would run, and give wrong results. For vectors, only the encoder's
        layers matter, so any head may be left over.
        """
        for name in sorted(weights):
            if ENCODER_LAYER.search(name) if head == "states" else not LEFT_OVER.search(name):
                raise SetupError(
                    f'{self} has the weight "{name}", which is no part of the architecture that'
                    " its config.json names. If predictions do not use it, load the model in"
                    " `transformers` and save it again. Otherwise only its own code can run it."
                )
