"""The built graphs against `transformers`.

expected.json holds what `transformers` gives for the tiny models, so that the comparison also runs
without PyTorch. To write it again, install PyTorch and run these tests with RECORD_EXPECTED=1.
"""

import json
import os
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx.parser
import pytest
from safetensors.numpy import load_file, save_file

from standoff import SetupError
from standoff_transformers import Encoder
from standoff_transformers.graph.families import FAMILIES
from standoff_transformers.graph.linear import int8_linear
from standoff_transformers.graph.writer import FLOAT, GraphWriter
from standoff_transformers.networks.session import INT8_PRODUCT, open_session

EXPECTED = Path(__file__).with_name("expected.json")
TEXT, SECOND = "The ferry to Bergen sails at noon, says Ann Lindqvist.", "It is late."
CASES = [(kind, head) for kind in FAMILIES for head in ("states", "tokens", "text")]


def output(encoder, head):
    if head == "states":
        return encoder.embed([TEXT, SECOND])[0]
    if head == "tokens":
        return encoder.label_pieces([TEXT, SECOND])[0].probabilities[::12].ravel()
    return encoder.score_pairs([(TEXT, SECOND), (SECOND, SECOND)], logits=True)[0]


def reference(folder, head):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    suffix = {"tokens": "ForTokenClassification", "text": "ForSequenceClassification"}.get(head, "")
    model = getattr(transformers, f"AutoModel{suffix}").from_pretrained(folder)
    tokenizer = transformers.BertTokenizer.from_pretrained(folder)
    inputs = tokenizer(*[TEXT, SECOND][: 1 + (head == "text")], return_tensors="pt")
    if model.config.model_type != "bert":
        del inputs["token_type_ids"]
    with torch.inference_mode():
        rows = model(**inputs)[0][0]
    if head == "tokens":
        return rows[1:-1].softmax(-1)[::12].ravel().tolist()
    return (rows.mean(0) if head == "states" else rows).tolist()


@pytest.mark.parametrize(("kind", "head"), CASES)
def test_the_expected_outputs_are_those_of_transformers(tiny, kind, head):
    fresh, expected = reference(tiny(kind, head), head), json.loads(EXPECTED.read_text())
    if os.environ.get("RECORD_EXPECTED"):
        expected[f"{kind} {head}"] = [round(number, 5) for number in fresh]
        lines = (f'"{name}": {numbers}' for name, numbers in expected.items())
        EXPECTED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    assert fresh == pytest.approx(expected[f"{kind} {head}"], abs=2e-5)


@pytest.mark.parametrize(("kind", "head"), CASES)
def test_each_family_gives_the_expected_output(tiny, kind, head):
    folder, expected = tiny(kind, head), json.loads(EXPECTED.read_text())[f"{kind} {head}"]
    assert output(Encoder(folder), head) == pytest.approx(expected, abs=3e-5)
    rough = output(Encoder(folder, precision="int8"), head)
    assert 0 < abs(rough - expected).max() < 0.08


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("bert", {"hidden_act": "gelu_new"}),
        ("bert", {"hidden_act": "relu", "layer_norm_eps": 0.1}),
        ("distilbert", {"hidden_act": "relu", "layer_norm_eps": 0.1}),  # it reads neither
        ("roberta", {"pad_token_id": 4}),
        ("mpnet", {"pad_token_id": 4}),
        ("deberta-v2", {"max_relative_positions": 20, "layer_norm_eps": 0.1}),
    ],
)
def test_other_settings_agree_with_transformers(tiny, kind, settings):
    folder = tiny(kind, **settings)
    assert output(Encoder(folder), "states") == pytest.approx(reference(folder, "states"), abs=3e-5)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_half_precision_weights_are_read(tiny, dtype):
    expected = json.loads(EXPECTED.read_text())["bert states"]
    assert output(Encoder(tiny(dtype=dtype)), "states") == pytest.approx(expected, abs=0.03)


def test_shards_and_old_weight_names_are_read(tiny):
    folder = tiny()
    expected = output(Encoder(folder), "states")
    weights = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): array
        for name, array in load_file(folder / "model.safetensors").items()
    }
    (folder / "model.safetensors").unlink()
    shards = {name: f"{number % 2}.safetensors" for number, name in enumerate(weights)}
    for shard in set(shards.values()):
        save_file(
            {name: weights[name] for name in weights if shards[name] == shard}, folder / shard
        )
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    assert (output(Encoder(folder), "states") == expected).all()


def test_a_graph_is_built_once_and_replaced_when_the_folder_changes(tiny, tmp_path):
    def graphs():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("model.onnx")}

    folder = tiny()
    first, built = output(Encoder(folder), "states"), graphs()
    output(Encoder(folder), "states")
    assert graphs() == built
    assert (output(Encoder(tiny(dtype=np.float16)), "states") != first).any()
    assert len(graphs()) == 1


def test_a_damaged_graph_is_named(tiny, tmp_path):
    folder = tiny()
    Encoder(folder).load()
    next(tmp_path.rglob("model.onnx")).write_bytes(b"cut")
    with pytest.raises(SetupError, match=r"graphs.*damaged.*Delete"):
        Encoder(folder).load()


def test_the_probe_for_overflow_is_one_integer_product():
    assert onnx.load_from_string(INT8_PRODUCT) == onnx.parser.parse_model(
        '<ir_version: 7, opset_import: ["": 13]>'
        "g (uint8[4,4] a, int8[4,4] b) => (int32[4,4] c) { c = MatMulInteger(a, b) }"
    )


@pytest.mark.parametrize("precision", ["float32", "int8"])
@pytest.mark.parametrize("kind", ["bert", "mpnet", "deberta-v2"])
def test_a_classifiers_scores_are_the_same_to_the_bit_in_any_batch(tiny, kind, precision):
    encoder, texts = Encoder(tiny(kind, "text"), precision=precision), [TEXT, SECOND, "", "a"]
    assert (encoder.classify(texts) == [encoder.classify([text])[0] for text in texts]).all()


def test_an_outlying_dimension_does_not_spoil_int8(tmp_path):
    random = np.random.RandomState(0)
    rows, weight = random.randint(-10, 10, (1, 5, 64)), random.randn(8, 64).astype(np.float32)
    rows[..., 3], weight[:, 3] = 400, 0
    with (tmp_path / "weights.bin").open("wb") as file:
        op = GraphWriter(file)
        result = int8_linear(op, op("Cast", "rows", to=FLOAT), weight, np.zeros(8, np.float32))
        op.save(tmp_path / "model.onnx", {"rows": rows.shape}, result)
    error = open_session(tmp_path / "model.onnx").run(None, {"rows": rows})[0] - rows @ weight.T
    plain_error = (np.rint(rows / 400 * 127) * 400 / 127 - rows) @ weight.T
    assert error.std() < plain_error.std() / 2
