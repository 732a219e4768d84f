"""The parameters that every step with a Hugging Face model has."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from standoff import Document, folder_of
from standoff.patterns import LimitedProcessor
from standoff_transformers.checkpoint import Head, is_path

if TYPE_CHECKING:
    from standoff_transformers.encoder import Encoder

SCORE_DIGITS = 4


class Unit(NamedTuple):
    """A text that the model reads by itself: a whole document, or a span and its row in `over`."""

    row: int
    text: str
    fragments: list[tuple[int, int]]


class ModelStep(LimitedProcessor):
    """A step that gives an `Encoder` whole documents, or the spans of one layer."""

    head: ClassVar[Head]
    operational = ("device", "trust_code", "allow_pickle")
    timeout = 3600  # one core takes about five minutes over a megabyte with BERT

    model: str | Path
    """The name of a model on Hugging Face, or a folder that `save_pretrained` wrote."""
    revision: str | None = None
    """A commit, tag or branch of that model. By default, the main branch as at first use."""
    over: str | None = None
    """A layer, such as `Sentence`, whose spans the model reads one by one, not the whole text."""
    precision: Literal["float32", "int8"] = "float32"
    """`int8` is up to 2.5 times as fast, and changes a few results."""
    window: int | None = Field(None, ge=16)
    """The most word pieces read at once. A longer text goes in overlapping windows."""
    onnx_file: str | None = None
    """One of the model's own ONNX files to run, such as `onnx/model_O3.onnx`."""
    device: str = "cpu"
    """A PyTorch device, such as `cuda` or `mps`. Any but `cpu` needs the `transformers` extra."""
    trust_code: bool = False
    """Run the Python code that comes with the model, if it needs that."""
    allow_pickle: bool = False
    """Load weights that exist only as a pickle, a format that can run code."""

    @field_validator("model", mode="before")
    @classmethod
    def _find_folder(cls, model: Any, info: ValidationInfo) -> Any:
        """Take the name for a folder if there is one, as `transformers` does."""
        if not isinstance(model, str | Path):
            return model
        if not str(model).strip():
            raise ValueError('give a name, such as "dslim/bert-base-NER", or a folder')
        path = folder_of(info) / Path(model).expanduser()
        if path.is_dir():
            return path.resolve()
        if isinstance(model, Path) or is_path(model) or path.exists():
            raise ValueError(f"{path} is not a folder. Give the one that holds config.json")
        return model

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.device != "cpu" and (self.precision == "int8" or self.onnx_file):
            raise ValueError("`precision: int8` and `onnx_file` are for `device: cpu` alone")
        if self.revision and isinstance(self.model, Path):
            raise ValueError("a folder has no `revision`")
        return self

    @property
    def reads(self) -> Sequence[str]:
        """The layer `over`, and what `where` needs."""
        return (self.over, *self.where_reads) if self.over else self.where_reads

    @property
    def max_workers(self) -> int | None:
        """One process on a GPU, whose memory each would fill with its own copy of the model."""
        return None if self.device == "cpu" else 1

    def setup(self) -> None:
        """Fetch and load the model."""
        self._encoder.load(self.head)

    def files(self) -> Iterable[Path]:
        """Name the weights and settings of a model in a folder."""
        return self._encoder.checkpoint.local_files()

    def fingerprint(self) -> Any:
        """Return the commit of a model on Hugging Face."""
        return self._encoder.fingerprint()

    def _default_revision(self) -> str | None:
        return None

    @cached_property
    def _encoder(self) -> "Encoder":
        from standoff_transformers.encoder import Encoder

        return Encoder(
            self.model,
            self.revision or self._default_revision(),
            precision=self.precision,
            window=self.window,
            onnx_file=self.onnx_file,
            device=self.device,
            trust_code=self.trust_code,
            allow_pickle=self.allow_pickle,
        )

    def _units(self, doc: Document) -> list[Unit]:
        """Return what the model is to read: all that `where` allows and that is not blank."""
        if self.over:
            units = [Unit(span.ordinal, span.text, span.fragments) for span in doc[self.over]]
        else:
            units = [Unit(0, doc.text, [(0, len(doc.text))])]
        units = [unit for unit in units if unit.text.strip()]
        bounds = [(min(unit.fragments)[0], max(unit.fragments)[1]) for unit in units]
        return list(compress(units, self.wanted(doc, bounds)))
