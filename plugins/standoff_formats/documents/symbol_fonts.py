"""Fonts that draw a sign in place of each character: the letter `m` in Symbol shows as `µ`."""

UNKNOWN = "\ufffd"

SYMBOL = dict(
    zip(
        (*range(0x20, 0x7F), *range(0xA0, 0xE6), 0xF1, 0xF2),
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"
        "αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵"
        "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⟩∫",
        strict=True,
    )
)
"""Adobe's Symbol encoding, without the pieces of large brackets."""

WINGDINGS = dict(
    zip(
        bytes.fromhex("20 28 2a 4a 4b 4c 6c 6e 6f 70 71 72 75 76 9f a1")
        + bytes.fromhex("a7 a8 ab d8 df e0 e1 e2 e7 e8 f0 fb fc fd fe"),
        " ☎✉☺😐☹●■□□❑❒◆❖•○▪☐★➢←→↑↓←→⇨✗✓☒☑",
        strict=True,
    )
)
"""The signs of Wingdings that are used in prose and forms."""

FONTS = {
    "symbol": SYMBOL,
    "symbolmt": SYMBOL,
    "wingdings": WINGDINGS,
    "wingdings-regular": WINGDINGS,
    "wingdings 2": {0x20: " ", 0x50: "✓", 0x52: "☑", 0xA3: "☐"},
    **{name: {0x20: " "} for name in ("wingdings 3", "webdings", "mt extra")},
}
PRIVATE = range(0xF020, 0xF100)
"""The part of Unicode's Private Use Area where Windows puts the characters of such a font."""


def is_symbol_font(font: str) -> bool:
    """Tell whether text in this font has to pass through `symbols`."""
    return font.lower() in FONTS


def symbols(text: str, font: str) -> str:
    """Give the signs that text shows in a font, with `UNKNOWN` for each that is not known."""
    signs = FONTS.get(font.lower())
    shown = []
    for character in text:
        code = ord(character)
        if code in PRIVATE or (signs and code < 0x100 and not character.isspace()):
            character = (signs or {}).get(code & 0xFF, UNKNOWN)
        shown.append(character)
    return "".join(shown)
