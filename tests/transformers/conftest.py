"""Tiny models with seeded weights, saved as `transformers` saves each family."""

import json
import zlib
from string import ascii_lowercase

import numpy as np
import pytest
from safetensors.numpy import save_file

from standoff_transformers import Encoder

WIDTH, INNER, POSITIONS = 16, 24, 64
VOCABULARY = [
    *("[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", ".", ",", "[", "]", "the", "ferry"),
    *ascii_lowercase,
    *(f"##{letter}" for letter in ascii_lowercase),
]
LABELS = {"tokens": ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"], "text": ["no", "yes", "maybe"]}
SAVED_AS = {
    "states": "Model",
    "tokens": "ForTokenClassification",
    "text": "ForSequenceClassification",
}

BERT = "attention.self.query attention.self.key attention.self.value attention.output.dense"
BERT_REST = " attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
ROBERTA_HEAD = "classifier.dense classifier.out_proj"
# For each family: its prefix, the parts of a layer, and the two layers of a text classifier.
NAMES = {
    "bert": ("bert", BERT + BERT_REST, "bert.pooler.dense classifier"),
    "roberta": ("roberta", BERT + BERT_REST, ROBERTA_HEAD),
    "xlm-roberta": ("roberta", BERT + BERT_REST, ROBERTA_HEAD),
    "camembert": ("roberta", BERT + BERT_REST, ROBERTA_HEAD),
    "distilbert": (
        "distilbert",
        "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm"
        " ffn.lin1 ffn.lin2 output_layer_norm",
        "pre_classifier classifier",
    ),
    "mpnet": (
        "mpnet",
        "attention.attn.q attention.attn.k attention.attn.v attention.attn.o"
        + BERT_REST.replace("attention.output", "attention"),
        ROBERTA_HEAD,
    ),
    "deberta-v2": (
        "deberta",
        "attention.self.query_proj attention.self.key_proj attention.self.value_proj"
        " attention.output.dense" + BERT_REST,
        "pooler.dense classifier",
    ),
}
DEBERTA = {
    "relative_attention": True,
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_buckets": 16,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "pooler_hidden_size": WIDTH,
}
SEGMENTS = {"bert": 2, "roberta": 1, "xlm-roberta": 1, "camembert": 1}


def shapes_of(kind, head):
    prefix, parts, text_head = NAMES[kind]
    tables = {"embeddings.word_embeddings": len(VOCABULARY)}
    layers = {"embeddings.LayerNorm": (WIDTH,)}
    if kind in SEGMENTS:
        tables["embeddings.token_type_embeddings"] = SEGMENTS[kind]
    if kind == "deberta-v2":
        tables["encoder.rel_embeddings"], layers["encoder.LayerNorm"] = 32, (WIDTH,)
    else:
        tables["embeddings.position_embeddings"] = POSITIONS
    sizes = [*[(WIDTH, WIDTH)] * 4, (WIDTH,), (INNER, WIDTH), (WIDTH, INNER), (WIDTH,)]
    stack = "transformer" if kind == "distilbert" else "encoder"
    for number in range(2):
        for part, size in zip(parts.split(), sizes, strict=True):
            layers[f"{stack}.layer.{number}.{part}"] = size
    prefix = "" if head == "states" else f"{prefix}."
    layers = {prefix + name: size for name, size in layers.items()}
    if head == "text":
        layers[text_head.split()[0]] = WIDTH, WIDTH
    shapes = {f"{prefix}{name}.weight": (rows, WIDTH) for name, rows in tables.items()}
    if kind == "mpnet":
        shapes[f"{prefix}encoder.relative_attention_bias.weight"] = 32, 2
    return shapes, layers, text_head.split()[1] if head == "text" else "classifier"


def write_model(folder, kind="bert", head="states", labels=None, dtype=np.float32, **settings):
    shapes, layers, last = shapes_of(kind, head)
    if labels := labels or LABELS.get(head):
        layers[last] = len(labels), WIDTH
        settings["id2label"] = dict(enumerate(labels))
    for name, size in layers.items():
        shapes |= {f"{name}.weight": size, f"{name}.bias": size[:1]}
    weights = {}
    for name, shape in shapes.items():
        random = np.random.RandomState(zlib.crc32(name.encode()))
        is_gain = len(shape) == 1 and name.endswith("weight")
        weights[name] = random.normal(is_gain, 0.3 if len(shape) == 2 else 0.1, shape).astype(dtype)
    if kind == "distilbert":
        sizes = {"dim": WIDTH, "hidden_dim": INNER, "n_layers": 2, "n_heads": 2}
    else:
        sizes = {"hidden_size": WIDTH, "intermediate_size": INNER, "num_hidden_layers": 2}
        sizes |= {"num_attention_heads": 2, "type_vocab_size": SEGMENTS.get(kind, 0)}
    config = {
        "model_type": kind,
        "architectures": [f"Tiny{SAVED_AS[head]}"],
        "vocab_size": len(VOCABULARY),
        "max_position_embeddings": POSITIONS,
        "pad_token_id": 1,
        **sizes,
        **(DEBERTA if kind == "deberta-v2" else {}),
        **settings,
    }
    folder.mkdir(exist_ok=True)
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "BertTokenizer"}')
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    return folder


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """Write a model into the folder `model`, and keep its graph out of the user's cache."""
    monkeypatch.setenv("STANDOFF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("STANDOFF_OFFLINE", "1")
    return lambda *given, **settings: write_model(tmp_path / "model", *given, **settings)


@pytest.fixture(scope="session")
def minilm():
    return Encoder("sentence-transformers/all-MiniLM-L6-v2")
