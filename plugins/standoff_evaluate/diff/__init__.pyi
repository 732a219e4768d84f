from .comparison import Diff as Diff
from .comparison import compare as compare
from .sides import Labelling as Labelling
from .sides import parse_renames as parse_renames
from .sides import sets_among as sets_among
from .stored import compare_stored as compare_stored
