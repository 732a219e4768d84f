"""Word's equations, which are in Office Math Markup Language (OMML), on one line."""

from standoff_formats.documents.docx.styles import W, is_gone, own_properties
from standoff_formats.documents.equations import (
    fraction,
    joined_terms,
    root,
    with_scripts,
    without_invisible_operators,
)
from standoff_formats.markup import Element, local_name


def equation_text(equation: Element) -> str:
    """Write an `oMath` or `oMathPara` element on one line."""
    return without_invisible_operators(_text(equation))


def _text(element: Element) -> str:
    name = local_name(element.tag)

    def part(wanted: str) -> str:
        return "".join(map(_text, element.iterchildren(f"{{*}}{wanted}")))

    def setting(wanted: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{wanted}")
        return default if found is None else "".join(found.values())

    if name == "t":
        return element.text or ""
    if name == "r" and is_gone(own_properties(element.find(f"{W}rPr"))):
        return ""
    if name == "f":
        return fraction(part("num"), part("den"), setting("type", "bar") != "noBar")
    if name in ("sSup", "sSub", "sSubSup"):
        return with_scripts(part("e"), part("sub"), part("sup"))
    if name == "sPre":
        return with_scripts("", part("sub"), part("sup")) + part("e")
    if name == "nary":  # a sum, a product or an integral
        return f"{with_scripts(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
    if name == "limLow":
        return with_scripts(part("e"), part("lim"), "")
    if name == "limUpp":
        return with_scripts(part("e"), "", part("lim"))
    if name == "rad":
        return root(part("e"), part("deg"))
    if name in ("acc", "bar"):
        return part("e") + (setting("chr", "\u0302") if name == "acc" else "\u0304")
    if name == "func":
        return part("fName") + (inside if (inside := part("e")).startswith("(") else f" {inside}")
    children = [child for child in element if not str(child.tag).endswith("Pr")]  # not properties
    if name == "d":  # terms between delimiters
        inside = setting("sepChr", "|").join(map(_text, children))
        return setting("begChr", "(") + inside + setting("endChr", ")")
    if name in ("mr", "m", "eqArr", "oMathPara"):  # a matrix's row, or a stack of rows
        return (" " if name == "mr" else "; ").join(map(_text, children))
    return joined_terms((_text(child), local_name(child.tag) == "f") for child in children)
