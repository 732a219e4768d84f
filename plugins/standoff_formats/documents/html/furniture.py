"""Page furniture, or boilerplate: a site's menus, notices, footers and calls to follow it."""

import math
import re

from lxml import etree
from lxml.html import HtmlElement

from standoff_formats.documents.blocks import Paragraph
from standoff_formats.documents.html.text import BLOCKS
from standoff_formats.documents.inline import one_line
from standoff_formats.markup import Element

FURNITURE_TAGS = {"nav", "footer", "aside", "dialog"}
MAY_BE_FURNITURE = [*BLOCKS - {"th", "tr"}, "small"]
FURNITURE = re.compile(
    r"(?<![a-z])(cookies?[-_]?(banner|bar|notice|consent|popup|message|policy)|consent[-_]|gdpr"
    r"|navigation|contentinfo|dialog)|(^| )(cookies?|consent|footer|menu|nav|navbar|sidebar)( |$)",
    re.IGNORECASE,
)
"""The classes, ids and roles of what a site puts around its content."""

CONTENT = "descendant-or-self::*[self::body or self::main or self::article or self::h1]"
CALLOUT = re.compile(r"note|admonition|callout|warning|caution|danger|important|\btip\b")
MENU_MARK = re.compile("[|·•»›]")
NOTICE_YEAR = r"(19|20)\d\d\b(?!,? (?!by\b|all rights)(?-i:[a-z]+ [a-z]))"
"""A year that an owner follows. Two words in lower case show a sentence that goes on."""

COPYRIGHT = re.compile(
    rf"©|copyright:? *(©|\(c\)|{NOTICE_YEAR})|.*[.,|] all rights reserved\.?$",
    re.IGNORECASE,
)
INVITATION = re.compile(
    r"(You can )?(Follow|Like|Find|Join|Connect with) (us|me|him|her|(the )?[A-Z@][^.,]{0,40}) on"
    r" (Twitter|X|Facebook|Instagram|LinkedIn|YouTube|TikTok|Threads|Bluesky|social media)\b"
    r"|(Sign up|Subscribe) (for|to) [^.]{0,50}\b(?i:newsletter)|Share (this|on) \w+:?$"
)
WORD = re.compile(r"[^\W\d_]+")
LONGEST_LINE = 300
LONGEST_NOTICE = 1000


def drop_furniture(page: HtmlElement) -> None:
    """Empty the blocks that are menus, or that the page itself calls furniture."""
    _drop_heading_ids(page)
    most = math.inf if page.xpath("//main | //article") else _prose_length(page) / 2
    found, walk = [], etree.iterwalk(page, events=("start",), tag=MAY_BE_FURNITURE)
    for _, element in walk:
        if not (len(element) or element.keys() or element.tag in FURNITURE_TAGS):
            continue
        is_named = element.tag in BLOCKS and FURNITURE.search(names_of(element))
        if is_named and _is_prose_in_article(element):
            element.attrib.clear()
            is_named = False
        marked = is_named or (element.tag in FURNITURE_TAGS and not _is_part_of_article(element))
        if (marked or _is_menu(element)) and not _holds_content(element, most):
            found.append(element)
            walk.skip_subtree()
    for element in found:
        element.clear(keep_tail=True)
        element.tag = "hr"  # it still parts the text around it


def _holds_content(element: Element, most: float) -> bool:
    """Tell whether an element has the page's title, its article, or more than `most` of prose.

    A wrapper around a whole page may have a class such as `sidebar`, for the layout that it uses.
    """
    if element.xpath(CONTENT):
        return True
    is_long = most < math.inf and _prose_length(element) > max(most, LONGEST_NOTICE)
    return is_long and not _mentions_cookies(element)


def _mentions_cookies(element: Element) -> bool:
    return "cookie" in "".join(element.itertext()).lower()


def _prose_length(element: Element) -> int:
    """Count the characters that are not in a link, a script or a style sheet."""
    unlinked = ".//text()[not(ancestor::a or parent::script or parent::style)]"
    return sum(len(text.strip()) for text in element.xpath(unlinked))


def _drop_heading_ids(page: HtmlElement) -> None:
    """Remove the ids that only repeat a heading, so that "Related work" is not taken for links."""
    for heading in page.iter("h2", "h3", "h4", "h5", "h6"):
        for element in (heading, next(heading.iterancestors())):
            if not (id := element.get("id")) or "comment" in id.lower():
                continue
            if WORD.findall(id.lower()) == WORD.findall("".join(heading.itertext()).lower()):
                linked = sum(len("".join(link.itertext())) for link in element.iter("a"))
                if element is heading or 3 * linked < len("".join(element.itertext())):
                    del element.attrib["id"]


def _is_prose_in_article(element: Element) -> bool:
    """Recognise prose whose class, such as `consent-form`, only looks like furniture's."""
    in_text = "ancestor::article or (ancestor::main and following-sibling::p)"
    is_plain = "not(.//a | .//button | .//input | @style | @hidden | @role)"
    return bool(element.xpath(f"({in_text}) and .//p and {is_plain}")) and not _mentions_cookies(
        element
    )


def _is_part_of_article(element: Element) -> bool:
    """Recognise a note, a warning, a box of facts or a quotation's source in an aside or footer."""
    if CALLOUT.search(names_of(element)):
        return True
    if element.tag == "footer":
        return next(element.iterancestors("blockquote", "figure"), None) is not None
    return element.tag == "aside" and bool(element.xpath("ancestor::article and not(.//a[@href])"))


def _is_menu(element: HtmlElement) -> bool:
    """Recognise a short line of links, with bars or bullets between them, that is no sentence."""
    if (
        element.tag not in ("p", "div", "small")
        or not len(element)
        or any(child.tag in BLOCKS for child in element)
    ):
        return False
    text = one_line(element.text_content())
    return (
        len(text) <= LONGEST_LINE
        and not text.endswith((".", "!", "?"))
        and len(MENU_MARK.findall(text)) >= 2
        and len(element.findall(".//a[@href]")) >= 2
    )


def is_site_notice(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph is a copyright line, or asks the reader to follow the site."""
    text = own_words(paragraph)
    is_line = not paragraph.level and not paragraph.verbatim and len(text) <= LONGEST_LINE
    return is_line and bool(COPYRIGHT.match(text) or INVITATION.match(text))


def own_words(paragraph: Paragraph) -> str:
    """Give a paragraph's text without its marks, which is enough to judge it by."""
    return one_line("".join([piece for piece in paragraph.content if isinstance(piece, str)]))


def names_of(element: Element) -> str:
    """Give what the page calls an element: its id, its classes and its role."""
    return f"{element.get('id', '')} {element.get('class', '')} {element.get('role', '')}"
