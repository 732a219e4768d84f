from .deduplication import CAUTION as CAUTION
from .deduplication import COVERED_BY as COVERED_BY
from .deduplication import Remainder as Remainder
from .deduplication import require_remover as require_remover
from .edited_files import corrections_from as corrections_from
from .summary_options import checked_options as checked_options
from .summary_options import stated_length as stated_length
