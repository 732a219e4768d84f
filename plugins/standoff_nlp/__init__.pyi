from .models import spacy_model as spacy_model
from .ner import Ner as Ner
from .parser import Parser as Parser
from .sentence_splitter import SentenceSplitter as SentenceSplitter
from .sentences.splitting import split_sentences as split_sentences
from .spacy import Spacy as Spacy
from .tokenizer import Tokenizer as Tokenizer
