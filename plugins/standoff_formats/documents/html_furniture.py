"""What a site puts around its content: menus, notices, footers and calls to follow it."""

import re
from typing import TYPE_CHECKING

from standoff_formats.documents.blocks import Block, one_line
from standoff_formats.documents.html_text import BLOCKS

if TYPE_CHECKING:
    from lxml.html import HtmlElement

TAGS = {"nav", "footer", "aside", "dialog"}
NAMES = re.compile(
    r"(?<![a-z])(cookies?[-_]?(banner|bar|notice|consent|popup|message|policy)|consent[-_]|gdpr"
    r"|navigation|contentinfo|dialog)|(^| )(cookies?|consent|footer|menu|nav|navbar|sidebar)( |$)",
    re.IGNORECASE,
)
CONTENT = "descendant-or-self::*[self::body or self::main or self::article or self::h1]"
MENU_MARK = re.compile("[|·•»›]")
COPYRIGHT = re.compile(
    r"©|copyright:? *(©|\(c\)|(19|20)\d\d\b)|\(c\) *(19|20)\d\d\b|.*[.,|] all rights reserved\.?$",
    re.IGNORECASE,
)
INVITATION = re.compile(
    r"(You can )?(Follow|Like|Find|Join|Connect with) (us|me|him|her|(the )?[A-Z@][^.,]{0,40}) on"
    r" (Twitter|X|Facebook|Instagram|LinkedIn|YouTube|TikTok|Threads|Bluesky|social media)\b"
    r"|(Sign up|Subscribe) (for|to) [^.]{0,50}\b(?i:newsletter)|Share (this|on) \w+:?$"
)
LONGEST_LINE = 300


def drop_furniture(page: "HtmlElement") -> None:
    """Remove menus, and what the page itself calls furniture, unless it holds the content."""
    from lxml import etree

    for element in page.iter():
        names = " ".join(element.get(name, "") for name in ("id", "class", "role"))
        marked = element.tag in TAGS or NAMES.search(names)
        if (marked or _is_menu(element)) and not element.xpath(CONTENT):
            element.tag, element.tail = "furniture", " " + (element.tail or "")
    etree.strip_elements(page, "furniture", with_tail=False)


def is_site_notice(block: Block) -> bool:
    """Tell whether a paragraph is a copyright line, or asks the reader to follow the site."""
    text = one_line(block.text)
    is_line = block.level is None and len(text) <= LONGEST_LINE
    return is_line and bool(COPYRIGHT.match(text) or INVITATION.match(text))


def _is_menu(element: "HtmlElement") -> bool:
    """Know a short line of links, parted by bars or bullets, that does not end as a sentence."""
    if element.tag not in ("p", "div", "small") or any(child.tag in BLOCKS for child in element):
        return False
    text = one_line(element.text_content())
    return (
        len(text) <= LONGEST_LINE
        and not text.endswith((".", "!", "?"))
        and len(MENU_MARK.findall(text)) >= 2
        and len(element.findall(".//a[@href]")) >= 2
    )
