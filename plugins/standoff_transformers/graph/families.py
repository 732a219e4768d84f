"""The architectures whose graph can be built, and what their checkpoints call each weight."""

from dataclasses import dataclass, replace
from typing import Any

ACTIVATIONS = {
    "gelu": ("Gelu", "com.microsoft"),
    "gelu_new": ("FastGelu", "com.microsoft"),
    "gelu_pytorch_tanh": ("FastGelu", "com.microsoft"),
    "relu": ("Relu", ""),
    "tanh": ("Tanh", ""),
}
"""The ONNX operator, and its domain, for each name that `config.json` may give."""

NOT_BUILT = ("auto_map", "is_decoder", "pruned_heads", "quantization_config")
"""The settings that change what a model computes in a way that only `transformers` follows."""


@dataclass(frozen=True)
class Family:
    """The names of an architecture's weights. The defaults are BERT's."""

    prefix: str = "bert."
    """What stands before the encoder's names in a checkpoint that has a head."""
    layer: str = "encoder.layer.{}."
    query_key_value: tuple[str, ...] = (
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
    )
    attention_output: str = "attention.output.dense"
    attention_norm: str = "attention.output.LayerNorm"
    intermediate: str = "intermediate.dense"
    output: str = "output.dense"
    output_norm: str = "output.LayerNorm"
    text_head: tuple[str, str, str] = ("pooler.dense", "tanh", "classifier")
    """A text classifier's hidden layer, its activation and its output layer."""


ROBERTA = Family("roberta.", text_head=("classifier.dense", "tanh", "classifier.out_proj"))

FAMILIES = {
    "bert": Family(),
    "roberta": ROBERTA,
    "xlm-roberta": ROBERTA,
    "camembert": ROBERTA,
    "distilbert": Family(
        "distilbert.",
        layer="transformer.layer.{}.",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        attention_output="attention.out_lin",
        attention_norm="sa_layer_norm",
        intermediate="ffn.lin1",
        output="ffn.lin2",
        output_norm="output_layer_norm",
        text_head=("pre_classifier", "relu", "classifier"),
    ),
    "mpnet": replace(
        ROBERTA,
        prefix="mpnet.",
        query_key_value=("attention.attn.q", "attention.attn.k", "attention.attn.v"),
        attention_output="attention.attn.o",
        attention_norm="attention.LayerNorm",
    ),
    "deberta-v2": Family(
        "deberta.",
        query_key_value=(
            "attention.self.query_proj",
            "attention.self.key_proj",
            "attention.self.value_proj",
        ),
        text_head=("pooler.dense", "gelu", "classifier"),
    ),
}
"""By `model_type` in `config.json`."""


def first_position(config: dict[str, Any]) -> int:
    """Return the position of a text's first token. RoBERTa and its kin count from after padding."""
    kind = config.get("model_type", "")
    if "roberta" in kind or kind in ("camembert", "longformer", "xmod", "luke"):
        return int(config.get("pad_token_id", 1)) + 1
    return 2 if kind == "mpnet" else 0  # MPNet takes padding to be 1, whatever its config says


def activation_of(config: dict[str, Any]) -> str:
    """Return the name of the activation in the feed-forward layers."""
    is_distilbert = config["model_type"] == "distilbert"
    return str(config.get("activation" if is_distilbert else "hidden_act", "gelu"))


def epsilon_of(config: dict[str, Any]) -> float:
    """Return what layer normalisation adds to the variance. DistilBERT has no such setting."""
    kind = config["model_type"]
    usual = 1e-7 if kind == "deberta-v2" else 1e-12
    return usual if kind == "distilbert" else float(config.get("layer_norm_eps", usual))


def depth_and_heads(config: dict[str, Any]) -> tuple[int, int]:
    """Return the numbers of layers and of attention heads. One that is not stated is 0."""
    return (
        config.get("num_hidden_layers") or config.get("n_layers", 0),
        config.get("num_attention_heads") or config.get("n_heads", 0),
    )


def can_build(config: dict[str, Any]) -> bool:
    """Tell whether the built graph computes exactly what `transformers` would for this model."""
    kind = config.get("model_type")
    return (
        kind in FAMILIES
        and all(depth_and_heads(config))
        and activation_of(config) in ACTIVATIONS
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not any(map(config.get, NOT_BUILT))
        and (kind != "deberta-v2" or _is_deberta_v3(config))
    )


def _is_deberta_v3(config: dict[str, Any]) -> bool:
    """Versions 2 and 3 share a `model_type`. Version 2 has a convolution, which is not built."""
    terms = config.get("pos_att_type") or ()
    width = config.get("hidden_size", 0)
    head_width = width // config.get("num_attention_heads", 1)
    return bool(
        set(terms.split("|") if isinstance(terms, str) else terms) == {"c2p", "p2c"}
        and config.get("relative_attention")
        and config.get("share_att_key")
        and config.get("position_buckets", 0) > 0
        and config.get("norm_rel_ebd") == "layer_norm"
        and config.get("pooler_hidden_act", "gelu") == "gelu"
        and config.get("embedding_size", width) == width
        and config.get("attention_head_size", head_width) == head_width
        and not config.get("position_biased_input", True)
        and not config.get("conv_kernel_size")
    )
