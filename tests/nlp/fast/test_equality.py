import numpy as np
import pytest
import spacy
from spacy.training import Example

from standoff import Document
from standoff_nlp import engines, stock
from standoff_nlp.batch import TokenBatch
from standoff_nlp.fast import decisions, word_memory
from standoff_nlp.fast.entities import EntityModel
from standoff_nlp.fast.loading import exported
from standoff_nlp.fast.syntax import SyntaxModel
from standoff_nlp.parser import Parser
from standoff_nlp.saved_model import SavedModel
from standoff_nlp.sentence_splitter import SentenceSplitter
from standoff_nlp.tokenizer import Tokenizer

LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 16}


@pytest.fixture(scope="module")
def batch(varied_texts):
    docs = [Document(text, metadata={"language": "en"}) for text in varied_texts]
    Tokenizer().process_batch(docs)
    SentenceSplitter().process_batch(docs)
    return TokenBatch(docs)


@pytest.fixture(scope="module")
def english():
    return SavedModel.find("en_core_web_sm")


def by_spacy(job, nlp, pieces):
    run = stock.syntax if job == "syntax" else stock.entities
    return run(nlp, stock.pipes_for(job, nlp), pieces)


@pytest.mark.parametrize("keep_sentences", [False, True])
@pytest.mark.parametrize("job", ["syntax", "entities"])
def test_the_english_model_gives_what_spacy_gives(
    batch, english, stock_english, job, keep_sentences
):
    pieces = batch.pieces(keep_sentences)
    assert exported(job, english)
    assert engines.annotator(job, english)(pieces) == by_spacy(job, stock_english, pieces)


def test_a_paragraph_gets_what_spacy_gives_its_plain_text(annotate, stock_english, varied_texts):
    for paragraph in varied_texts[0].split("\n\n"):
        text = " ".join(paragraph.split())
        doc, expected = annotate(text, Parser()), stock_english(text)
        found = [(t["lemma"], t["tag"], t["dep"], t["head"].ordinal) for t in doc["Token"]]
        assert found == [(t.lemma_, t.tag_, t.dep_, t.head.i) for t in expected]
        assert doc["Sentence"].texts() == [sentence.text for sentence in expected.sents]


@pytest.mark.parametrize("job", ["syntax", "entities"])
def test_deciding_close_calls_again_and_forgetting_words_change_nothing(
    batch, english, monkeypatch, job
):
    annotator, pieces = engines.annotator(job, english), batch.pieces(False)
    expected = annotator(pieces)
    monkeypatch.setattr(decisions, "CLOSE", 0.5)
    monkeypatch.setattr(word_memory, "REMEMBERED_WORDS", 10)
    assert annotator(pieces) == expected
    model = SyntaxModel if job == "syntax" else EntityModel
    forgetful = model(exported(job, english), english.folder)
    assert forgetful(pieces) == forgetful(pieces) == expected


@pytest.mark.parametrize("size", [1, 60, 10**6])
def test_groups_hold_each_piece_whole_and_once_and_in_order(batch, size):
    pieces = batch.pieces(True)
    groups = list(pieces.groups(size))
    assert [word for group in groups for word in group.words.values] == list(pieces.words.values)
    lengths = [length for group in groups for length in np.diff(group.bounds)]
    assert lengths == np.diff(pieces.bounds).tolist()
    assert all(len(group.words) <= size or len(group.bounds) == 2 for group in groups)


def trained(folder, teacher, texts, window):
    """Save a small pipeline of the kind that spaCy has for most other languages."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    for number, word in enumerate(["the", "ferry", "said", "."]):
        nlp.vocab.set_vector(word, teacher("A few more words.")[number].tensor[:8])
    embed = {
        "width": 16,
        "attrs": ["NORM", "SHAPE"],
        "rows": [500, 50],
        "include_static_vectors": True,
    }
    encode = {"width": 16, "depth": 2, "window_size": window, "maxout_pieces": 2}
    network = {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {"@architectures": "spacy.MultiHashEmbed.v2", **embed},
        "encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", **encode},
    }
    nlp.add_pipe("tok2vec", config={"model": network})
    for name in ("morphologizer", "parser", "trainable_lemmatizer", "ner"):
        nlp.add_pipe(name, config={"model": {"tok2vec": LISTENER}})
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in teacher.pipe(texts)]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.03
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(folder)
    return SavedModel.find(folder)


@pytest.mark.parametrize(("window", "recognised"), [(1, True), (2, False)])
def test_a_users_model_gives_what_spacy_gives_whether_recognised_or_not(
    batch, stock_english, varied_texts, tmp_path, monkeypatch, window, recognised
):
    monkeypatch.setenv("STANDOFF_CACHE", str(tmp_path / "cache"))
    model = trained(tmp_path / "model", stock_english, varied_texts[:2], window)
    nlp, pieces = spacy.load(model.folder), batch.pieces(False).between(0, 25)
    for job, varied in (("syntax", "morph"), ("entities", "label")):
        assert bool(exported(job, model)) == recognised
        found = engines.annotator(job, model)(pieces)
        assert len(set(found[varied])) > 1
        assert found == by_spacy(job, nlp, pieces)
