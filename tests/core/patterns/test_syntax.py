import random

import pytest

from standoff.patterns import Pattern, PatternError


@pytest.mark.parametrize(
    ("text", "position", "reason"),
    [
        ("", 0, "ends too soon: expected a layer"),
        ("Token[pos=NOUN", 14, '"," or "]"'),
        ('{Token.string == "a"}', 0, "square brackets"),
        ("Token.pos=NOUN", 9, "square brackets"),
        ("Token[pos NOUN]", 10, "a comparison"),
        ("Token[pos=]", 10, "a value"),
        ("Token[text=New York]", 15, "spaces in quotes"),
        ('Token[text="New]', 11, "never closed"),
        ("Token[text=“said”]", 11, "curly"),
        ("Token[=a]", 6, "a feature"),
        ("(Token Token", 12, '")"'),
        ("Token within", 12, "a layer"),
        ("Token not Entity", 10, "containing, within or overlapping"),
        ("Token{3,1}", 5, "at least 3"),
        ("Token{a}", 5, "{2,5}"),
        ("Token+?", 6, "bound it"),
        ("Token)", 5, "closes no group"),
        ('[{"LOWER": "hello"}]', 0, "write each word as"),
        ('[lemma="be"]', 0, "a layer goes before"),
        ("Entity .* Entity", 7, "any number of words"),
        ("(Entity):who", 8, "who:Entity"),
        ("(Token)[1,3]", 7, "{2,5}"),
        ("Token[1,3]", 7, "{2,5}"),
        ("Token !Entity", 6, "(?! Entity)"),
        ('Token[text=~"a"]', 11, "~ alone"),
        ("Token[pos=NOUN,VERB]", 19, "pos=NOUN|VERB"),
        ("Token[lemma=be and pos=AUX]", 15, "commas between conditions"),
        ("Sentence with Entity", 14, "Sentence containing Entity"),
        ('Token[text~"(a"]', 11, "unclosed group"),
        ('Token[text~"a(?=b)"]', 11, "look-around"),
        ("Time[value>01/02/2020]", 11, "2020-02-01"),
        ("Time[value>2020-2-1]", 11, "2020-02-01"),
        ('Time[value>"March 2020"]', 11, "2020-02-01"),
        ("Entity[label=A or label=B]", 15, "PERSON|ORG"),
        ("Token $WORD", 6, 'no macro "WORD"'),
        ("Token (?! who:Entity)", 6, 'no part "who"'),
        ("Token not within who:Entity", 6, 'no part "who"'),
    ],
)
def test_a_syntax_error_points_at_its_place(text, position, reason):
    with pytest.raises(PatternError) as raised:
        Pattern(text)
    assert reason in raised.value.reason
    assert str(raised.value).endswith(f"\n  {text}\n  {' ' * position}^")


@pytest.mark.parametrize(
    ("text", "position", "reason"),
    [
        ("Token Entty[label=ORG]", 6, 'Did you mean "Entity"'),
        ("Token[lemma=lema, lema=go]", 18, 'Did you mean "lemma"'),
        ("Token contains Entity", 6, 'Did you mean "containing"'),
        ('Token "said"', 6, 'Token[text="said"]'),
        ("Ian Murdock", 0, 'Token[text="Ian"] Token[text="Murdock"]'),
        ('"New York"', 0, 'Token[text="New"] Token[text="York"]'),
        ("PERSON", 0, "Entity[label=PERSON]"),
        ("Token in Entity", 6, 'Did you mean "within"'),
        ("Token[LOWER=the]", 6, "(?i)"),
        ("Token[string=the]", 6, "Token[text=the]"),
    ],
)
def test_a_mistyped_name_is_an_error_with_a_suggestion(tagged, text, position, reason):
    with pytest.raises(PatternError) as raised:
        Pattern(text).find(tagged("[ORG Acme]"))
    assert reason in raised.value.reason
    assert raised.value.position == position


@pytest.mark.parametrize(
    "text", ["Token{100000000}", "((Token{30}){30}){30}", "(" * 3000 + "Token" + "){2,}" * 3000]
)
def test_a_pattern_past_the_limits_is_refused(text):
    with pytest.raises(PatternError, match="at most"):
        Pattern(text)


def test_any_text_is_a_pattern_or_a_pattern_error(tagged):
    chance, doc = random.Random(0), tagged("[ORG a] b")
    pieces = [
        *"()[]|*+?=~,.\"' \\$",
        "Token",
        "Token[pos",
        "(?<!",
        "not",
        "within",
        "a:",
        "{1}",
        "\0",
    ]
    outcomes = set()
    for _ in range(3000):
        try:
            Pattern("".join(chance.choices(pieces, k=chance.randint(1, 6)))).find(doc).count()
            outcomes.add("found")
        except PatternError:
            outcomes.add("refused")
    assert outcomes == {"found", "refused"}


def test_a_counted_repetition_in_a_loop_is_simplified_or_refused_at_once():
    assert Pattern("((Token Token?){0,240})+").tree == Pattern("(Token Token?)*").tree
    assert Pattern("(Token{1,9}){2,}").tree == Pattern("Token{2,}").tree
    with pytest.raises(PatternError, match="repeated without limit"):
        Pattern("((Token Token?){0,240} Token)+")
