import json
import pickle
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from standoff import SetupError
from standoff_transformers import Encoder

TEXTS = ["The ferry is late.", "The boat is delayed.", "Prices rose in May, the bank said.", "Hi"]
LONG = "The ferry sails at noon. " * 30


def test_embeddings_are_those_of_sentence_transformers(minilm):
    vectors = minilm.embed(TEXTS)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-6)
    assert vectors[0] @ vectors[1] > 0.6 > 0.2 > vectors[0] @ vectors[2]
    library = pytest.importorskip("sentence_transformers")
    expected = library.SentenceTransformer(minilm.model, device="cpu").encode(TEXTS)
    assert vectors == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_a_result_is_the_same_to_the_bit_in_any_batch(minilm, precision):
    encoder, texts = Encoder(minilm.model, precision=precision), [*TEXTS, "", LONG * 2]
    together = encoder.embed(texts)
    assert (together == [encoder.embed([text])[0] for text in texts]).all()
    assert (together[:3] * minilm.embed(texts[:3])).sum(axis=1).min() > 0.99


def test_a_repositorys_own_onnx_file_runs(minilm):
    vectors = Encoder("Xenova/all-MiniLM-L6-v2", precision="int8").embed(TEXTS)
    cosines = (vectors * minilm.embed(TEXTS)).sum(axis=1) / np.linalg.norm(vectors, axis=1)
    assert cosines.min() > 0.97


def test_a_words_vector_is_the_mean_of_its_pieces_in_context(minilm):
    joined, apart, other = minilm.word_vectors(
        [["the", "river-bank"], ["the", "river", "-", "bank"], ["the", "money"]]
    )
    assert joined == pytest.approx(np.array([apart[0], apart[1:].mean(axis=0)]), abs=1e-6)
    assert abs(joined[0] - other[0]).max() > 0.1


def test_every_word_has_a_row(tiny):
    sentences = [["the", "\u200b", "long word", " "], [], LONG.split()]
    short, empty, long = Encoder(tiny()).word_vectors(sentences)
    assert short.any(axis=1).tolist() == [True, False, True, False]
    assert (empty.shape, long.shape) == ((0, 16), (150, 16))
    assert long.any(axis=1).all()


def test_the_end_of_a_long_text_counts(tiny):
    encoder, texts = Encoder(tiny("roberta", "text")), [LONG + "x", LONG + "y"]
    for first, second in (
        encoder.embed(texts),
        encoder.classify(texts),
        encoder.score_pairs([("a", text) for text in texts]),
        encoder.score_pairs([(text, LONG[:120]) for text in texts]),
    ):
        assert (first != second).any()
    assert encoder.classify(texts).sum(axis=1) == pytest.approx(1)
    assert encoder.fits("a b", "c")
    assert not encoder.fits("a", LONG)


def test_a_piece_of_a_long_text_takes_its_result_from_its_own_window(tiny):
    encoder, letters = (
        Encoder(tiny("bert", "tokens"), window=34),
        list("abcdefghij") * 6,
    )
    whole, left, right = encoder.label_pieces(
        [" ".join(part) for part in (letters, letters[:32], letters[28:])]
    )
    assert (whole.probabilities == [*left.probabilities[:30], *right.probabilities[2:]]).all()


def test_a_ranking_model_gives_a_long_passage_the_score_of_its_best_window(tiny):
    encoder = Encoder(tiny("bert", "text", ["score"]), window=36)
    letters = list("abcdefghijklmno") * 4
    parts = letters, letters[:32], letters[28:]
    whole, left, right = encoder.score_pairs([("q", " ".join(part)) for part in parts])[:, 0]
    assert 0 < min(left, right) < whole == max(left, right) < 1


def test_pooling_follows_the_models_modules(tiny):
    folder = tiny()
    mean = Encoder(folder).embed(["q a b"])[0]
    files = {
        "modules.json": [
            {"type": f"sentence_transformers.models.{kind}", "path": path}
            for kind, path in [("Transformer", ""), ("Pooling", "1"), ("Dense", "2")]
        ]
        + [{"type": "sentence_transformers.models.Dropout", "path": "3"}],
        "1/config.json": {"pooling_mode": ["cls", "mean"]},
        "2/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
        "config_sentence_transformers.json": {"prompts": {"a": "q "}, "default_prompt_name": "a"},
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    second_half = np.eye(32, dtype=np.float32)[16:]
    save_file({"linear.weight": second_half}, folder / "2/model.safetensors")
    assert Encoder(folder).embed(["a b"])[0] == pytest.approx(np.tanh(mean))
    (folder / "config_sentence_transformers.json").write_text('{"truncate_dim": 4}')
    assert Encoder(folder).embed(["q a b"])[0] == pytest.approx(np.tanh(mean)[:4])


@pytest.mark.parametrize(
    "after_transformer",
    [[], ["sentence_transformers.models.Dense"], ["own_code.Pooling"]],
)
def test_modules_that_do_not_pool_in_the_usual_way_are_refused(tiny, after_transformer):
    modules = [{"type": "sentence_transformers.models.Transformer", "path": ""}]
    modules += [{"type": type, "path": "1"} for type in after_transformer]
    ((folder := tiny()) / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(SetupError, match=f"the module {modules[-1]['type']}"):
        Encoder(folder).embed(["a"])


@pytest.mark.parametrize(
    ("head", "weight", "settings"),
    [
        ("tokens", "crf.transitions", {}),
        ("states", "encoder.layer.0.output.adapter.weight", {}),
        ("tokens", "crf.transitions", {"hidden_act": "silu"}),  # through transformers
    ],
)
def test_a_model_with_a_part_that_would_be_skipped_is_refused(tiny, head, weight, settings):
    if settings:
        pytest.importorskip("transformers")
    file = tiny("bert", head, **settings) / "model.safetensors"
    for name in ("cls.predictions.bias", "class_weights", weight):
        Encoder(file.parent).load()
        save_file(load_file(file) | {name: np.ones(2, np.float32)}, file)
    with pytest.raises(SetupError, match=weight):
        Encoder(file.parent).load()


def test_a_classifier_needs_a_label_for_each_output(tiny):
    file = tiny("bert", "tokens") / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"id2label": None}))
    with pytest.raises(SetupError, match=r"5 outputs, but its config\.json gives 2 labels"):
        Encoder(file.parent).load()


def test_an_encoder_pickles_without_its_model(minilm):
    expected, pickled = minilm.embed(TEXTS[:1]), pickle.dumps(minilm)
    assert len(pickled) < 500
    assert (pickle.loads(pickled).embed(TEXTS[:1]) == expected).all()


def test_a_fetched_model_is_pinned_and_needs_no_network(minilm, monkeypatch):
    minilm.embed(TEXTS[:1])
    monkeypatch.setenv("STANDOFF_OFFLINE", "1")
    again = Encoder(minilm.model)
    assert len(again.fingerprint()[1]) == 40
    assert again.embed(TEXTS).shape == (4, 384)


@pytest.mark.parametrize(
    ("config", "options", "message"),
    [
        ({"model_type": "electra"}, {}, r"electra, which needs PyTorch.*\[transformers\]"),
        ({"position_embedding_type": "alibi"}, {}, r"\[transformers\]"),
        ({}, {"device": "cuda"}, r'"cuda".*\[transformers\]'),
        ({"auto_map": {"AutoModel": "own.Model"}}, {}, "trust_code"),
        ({"model_type": "electra"}, {"precision": "int8"}, "Leave out `precision"),
        ({}, {"onnx_file": "other.onnx"}, "no file other.onnx"),
    ],
)
def test_what_cannot_run_here_says_what_it_needs(tiny, monkeypatch, config, options, message):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SetupError, match=message):
        Encoder(tiny(**config), **options).load()


def test_a_model_for_another_task_is_refused(tiny):
    with pytest.raises(SetupError, match="use `text-classifier`"):
        Encoder(tiny("bert", "text")).label_pieces(["a"])
    with pytest.raises(SetupError, match=r'no weight "classifier\.weight"'):
        Encoder(tiny(architectures=None)).label_pieces(["a"])


def test_a_pickle_is_loaded_only_on_request(tiny):
    folder = tiny("bert", "text")
    expected = Encoder(folder).score_pairs([("a b", "c"), ("a", "b c"), ("a", "b")])
    weights = (folder / "model.safetensors").rename(folder / "aside")
    (folder / "pytorch_model.bin").touch()
    with pytest.raises(SetupError, match="allow_pickle"):
        Encoder(folder).load()
    torch = pytest.importorskip("torch")
    pytest.importorskip("transformers")
    tensors = pytest.importorskip("safetensors.torch").load_file(weights)
    torch.save(tensors, folder / "pytorch_model.bin")
    scores = Encoder(folder, allow_pickle=True).score_pairs(
        [("a b", "c"), ("a", "b c"), ("a", "b")]
    )
    assert scores == pytest.approx(expected, abs=1e-5)


def test_another_architecture_runs_through_transformers(tiny):
    pytest.importorskip("torch")
    transformers, folder = pytest.importorskip("transformers"), tiny()
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 8, "vocab_size": 63}
    model = transformers.AlbertForSequenceClassification(transformers.AlbertConfig(**sizes))
    model.eval().save_pretrained(folder)
    tokenizer = transformers.BertTokenizer.from_pretrained(folder)
    expected = [model(**tokenizer(text, return_tensors="pt")).logits.softmax(-1) for text in TEXTS]
    scores = Encoder(folder).classify(TEXTS)
    assert scores == pytest.approx(np.array([row[0].tolist() for row in expected]), abs=1e-5)
    with pytest.raises(SetupError, match='cannot use the device "abacus"'):
        Encoder(folder, device="abacus").load()


def test_a_t5_that_was_saved_without_its_decoder_gives_vectors(tiny):
    pytest.importorskip("torch")
    transformers, folder = pytest.importorskip("transformers"), tiny()
    config = transformers.T5Config(vocab_size=63, d_model=16, d_kv=8, d_ff=8, num_layers=1)
    (model := transformers.T5EncoderModel(config)).eval().save_pretrained(folder)
    ids = transformers.BertTokenizer.from_pretrained(folder)("a b", return_tensors="pt").input_ids
    expected = model(ids).last_hidden_state[0].mean(0).tolist()
    assert Encoder(folder).embed(["a b"])[0] == pytest.approx(expected, abs=1e-5)


def test_a_relative_folder_is_not_taken_for_a_name_on_hugging_face(tiny, monkeypatch):
    monkeypatch.chdir((folder := tiny()).parent.parent)
    assert Encoder(f"{folder.parent.name}/{folder.name}").checkpoint.source == folder
