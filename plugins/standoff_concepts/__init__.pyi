from .judging.judge import Judge as Judge
from .judging.verdict import Verdict as Verdict
