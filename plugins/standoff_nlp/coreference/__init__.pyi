from .coreference import Coreference as Coreference
from .coreference import resolve as resolve
from .person import Person as Person
from .person import PersonMention as PersonMention
from .person import PersonNotFoundError as PersonNotFoundError
from .person import find_person as find_person
from .syntax import READS as READS
