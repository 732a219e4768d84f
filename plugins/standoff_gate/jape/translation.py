"""A grammar as phases for the rule engine, with a list of the Java that has no translation."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lark import Token

from standoff.patterns import Pattern, Related, Together
from standoff_gate.jape.assignments import assigning_action, constant_write, label_of
from standoff_gate.jape.files import GrammarFiles, Problems, WrittenPhase, WrittenRule
from standoff_gate.jape.left_side import LeftSides, macro_named
from standoff_gate.jape.syntax import JapeError, line_of, literal, name_of
from standoff_gate.jape.templates import Templates
from standoff_gate.java.translation import JavaBlock, UntranslatableError, is_empty
from standoff_rules import Action, Phase, Rule

STANDARD_LAYERS = ("Token", "SpaceToken", "Lookup", "Sentence", "Split")
"""What GATE's tokeniser, gazetteer and sentence splitter make."""


class JavaAction(NamedTuple):
    """Java that has no translation. Its name is `Phase.Rule`, or one like `ControllerStarted`."""

    name: str
    place: str
    obstacle: str

    def __str__(self) -> str:
        return f'{self.place}: "{self.name}" has Java with no translation: {self.obstacle}'


class Block(NamedTuple):
    """One action of a rule as it is written, in the rule or in a macro."""

    tree: Any
    templates: Templates
    file: str


class Grammar:
    """The phases of some grammars, one after another.

    `replacements` gives, for `Rule` or `Phase.Rule`, the Python action to run in place of the
    rule's Java, or None for nothing. `others` are the layers that a phase without `Input:` sees
    besides the standard ones and those that the grammar names.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        encoding: str | None = None,
        replacements: Mapping[str, Action | None] | None = None,
        others: Collection[str] = (),
    ) -> None:
        files = [GrammarFiles(path, encoding) for path in paths]
        self.paths = list(dict.fromkeys(path for each in files for path in each.paths))
        self.untranslated: list[JavaAction] = []
        self.warnings: list[str] = []
        """A line for each rule that tests a type which its phase does not see."""
        self.with_java: list[str] = []
        """The names of the rules and events that have Java, whether or not it is translated."""
        self.added: dict[str, None] = {}
        """The layers to which a rule adds annotations."""
        self._replacements, self._problems = replacements or {}, Problems()
        written = [phase for each in files for phase in each.phases]
        known = dict.fromkeys([*STANDARD_LAYERS, *others, *_named_layers(written)])
        self.has_open_phase = any(not phase.input for phase in written)
        """Whether a phase has no `Input:`, and so sees every type."""
        self.phases: list[Phase] = []
        for phase in written:
            self.phases.append(self._phase(phase, phase.input or [*known | self.added]))
        for event in (event for each in files for event in each.events):
            if not is_empty(event.java):
                self.with_java.append(event.name)
                if self._replacements.get(event.name, event) is not None:
                    place = f"{event.file}:{event.line}"
                    self.untranslated.append(JavaAction(event.name, place, "it is in no rule"))
        self._problems.stop()

    @property
    def rules(self) -> list[Rule]:
        """The rules of all phases."""
        return [rule for phase in self.phases for rule in phase.rules]

    @property
    def read(self) -> list[str]:
        """The layers that a phase sees, an operator searches or an action looks up."""
        layers = [layer for phase in self.phases for layer in phase.input or ()]
        for rule in self.rules:
            layers += [*rule.pattern.reads, *(one for act in rule.actions for one in act.reads)]
        return list(dict.fromkeys(layers))

    @property
    def changed(self) -> list[str]:
        """The layers that a rule adds to, removes from or sets features on."""
        return list(dict.fromkeys(layer for rule in self.rules for layer in _changed(rule)))

    def _phase(self, phase: WrittenPhase, visible: Sequence[str]) -> Phase:
        visible = list(dict.fromkeys(visible))
        sides = LeftSides(visible, phase.switches.get("negationGrouping", True))
        rules: list[tuple[Rule, int]] = []
        for written in phase.rules:
            name, line = written.tree.children[0], line_of(written.tree)
            with self._problems.at(phase.file, line, f'rule "{name}": '):
                rules.append((self._rule(written, phase, sides), line))
            self.warnings += [
                f'{phase.file}:{line}: rule "{name}" never sees a {layer}, since that is not in '
                "the `Input:` of its phase."
                for layer in dict.fromkeys(sides.unseen)
            ]
            sides.unseen.clear()
        guards = self._guards(rules, phase.file) if phase.control == "all" else []
        # Under `first` and `once`, GATE leaves a tie to the order of a hash table, so any order is
        # as right as another. These two agree with its recorded output.
        in_turn = reversed(rules) if phase.control == "once" else rules
        ordered = sorted((rule for rule, _ in in_turn), key=lambda rule: -rule.priority)
        in_groups = phase.switches.get("matchGroup", False)
        return Phase(phase.control, ordered, (), visible, in_groups, guards)

    def _guards(self, rules: Sequence[tuple[Rule, int]], file: str) -> list[tuple[Pattern, str]]:
        """Check that, under `all`, no rule changes what `contains` or `within` searches.

        In GATE a later match would see the change, and here a phase never sees its own. A sure
        clash is an error now. For a possible one, this returns the patterns to compare when the
        phase has run.
        """
        changed, guards = {layer for rule, _ in rules for layer in _changed(rule)}, []
        written = {write.layer for rule, _ in rules for write in rule.writes}
        for rule, line in rules:
            for context in _contexts(rule.pattern):
                for layer in sorted(changed.intersection(context.reads)):
                    error = (
                        f'{file}:{line}: rule "{rule.name}": its phase changes the "{layer}" that '
                        "it searches with contains or within, so under `control = all` each match "
                        "would depend on the last. Make the change in a later phase."
                    )
                    if layer in written and not context.paths:
                        self._problems.append(error)
                    guards.append((context, error))
        return guards

    def _rule(self, written: WrittenRule, phase: WrittenPhase, sides: LeftSides) -> Rule:
        name, number, left, *right = written.tree.children
        if not isinstance(priority := 0 if number is None else literal(number), int):
            raise JapeError("a priority is a whole number", number)
        pattern = Pattern(sides.pattern(left, written.macros, written.templates), scope="document")
        blocks = [block for one in right if (block := _block(one, written, phase.file))]
        for block in (block for block in blocks if block.file != phase.file):
            for label in block.tree.scan_values(
                lambda token: getattr(token, "type", "") == "LABEL"
            ):
                label_of(label, pattern, at=name)
        if all(block.tree.data == "assignment" for block in blocks):
            writes = [constant_write(block.tree, pattern, block.templates) for block in blocks]
            if all(writes):
                self.added |= dict.fromkeys(write.layer for write in writes if write)
                return Rule(str(name), pattern, priority, list(filter(None, writes)))
        full_name = f"{phase.name}.{name}"
        given = [key for key in (full_name, name) if key in self._replacements]
        actions, removes = list[Action](), list[str]()
        for block in blocks:
            if block.tree.data == "assignment":
                actions.append(assigning_action(block.tree, pattern, block.templates))
                self.added |= dict.fromkeys(actions[-1].writes)
                continue
            self.with_java.append(full_name)
            if not given and (java := self._translated(block, pattern, full_name)):
                self.added |= java.added
                if len(blocks) == 1 and java.only_removes is not None:
                    removes += java.only_removes
                else:
                    actions.append(java.action)
            elif given and (action := self._replacements[given[0]]) and action not in actions:
                actions.append(action)
                self.added |= dict.fromkeys(action.writes)
        return Rule(str(name), pattern, priority, (), removes, actions)

    def _translated(self, block: Block, pattern: Pattern, name: str) -> JavaBlock | None:
        label, java = block.tree.children
        place = f"{block.file}:{line_of(java)}"
        try:
            return JavaBlock(str(java), label and label_of(label, pattern), pattern, place)
        except UntranslatableError as error:
            line = line_of(java) + error.line - 1
            self.untranslated.append(JavaAction(name, place, f"{error} (line {line})"))
            return None


def _block(action: Any, rule: WrittenRule, file: str) -> Block | None:
    """Look up an action if it is a macro, and leave it out if it is empty."""
    block = Block(action, rule.templates, file)
    if isinstance(action, Token):
        macro = macro_named(action, rule.macros, is_pattern=False)
        block = Block(macro.body, macro.templates, macro.file)
    return None if block.tree.data == "java" and is_empty(block.tree.children[1]) else block


def _named_layers(phases: Sequence[WrittenPhase]) -> Iterator[str]:
    """Yield the types that the phases name, if one has no `Input:` and so must see them all."""
    for phase in phases if any(not phase.input for phase in phases) else ():
        yield from phase.input
        for rule in phase.rules:
            for tree in (rule.tree, *(macro.body for macro in rule.macros.values())):
                yield from (name_of(one.children[1]) for one in tree.find_data("constraint"))


def _changed(rule: Rule) -> Iterator[str]:
    yield from (write.layer for write in rule.writes)
    yield from (layer for part in rule.removes for layer in rule.pattern.layers_of(part))
    yield from (layer for action in rule.actions for layer in action.writes)


def _contexts(pattern: Pattern) -> Iterator[Pattern]:
    """Yield what stands on the right of `contains`, `within` and their negations."""
    for node in pattern.tree.walk():
        if isinstance(node, Related) and not isinstance(node, Together):
            yield Pattern(node.other)
