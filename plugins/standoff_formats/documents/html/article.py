"""Which blocks of a page are its article. No word is taken from the extractor, only its choice.

Each paragraph gets a serial number in its text, trafilatura runs, and the numbers that come out
are its choice. It also drops parts of an article (a table of links, a caption, a short line), so
a block that stands in the same container as chosen ones is kept too.
"""

import re
import warnings
from collections.abc import Iterator
from functools import cache
from itertools import islice, takewhile
from typing import Any

from lxml.html import HtmlElement

from standoff_formats.documents.blocks import NOTE, Block, Group, Paragraph, Table, paragraphs_in
from standoff_formats.documents.html.furniture import (
    drop_furniture,
    is_site_notice,
    names_of,
    own_words,
)
from standoff_formats.documents.html.text import BLOCKS, LEVELS, LISTS, PageText
from standoff_formats.documents.inline import inline_text
from standoff_formats.markup import Element

with warnings.catch_warnings(action="ignore"):  # they are about a downloader that is never used
    import trafilatura
    from trafilatura.settings import Extractor

PROMOTION = re.compile(
    r"(?<![a-z])(share|sharing|social|related|promo|newsletter|subscri|signup|advert|ads?\b|tags?\b"
    r"|recommend|comments?\b|breadcrumb|pagina|widget|sponsor|teaser|toolbar|more\b|meta\b)",
    re.IGNORECASE,
)
"""The classes of what a site puts inside an article. They count only if the extractor agrees."""

CONTAINERS = {"article", "main", "body", "form", "header", "html"}
PARTS = ("li", "figure", "dd")
LABEL = re.compile(r"[^\W\d]+(?: [^\W\d]+){0,2}:?")
"""A line such as "Read more", which heads what was left out."""

PROSE = re.compile(r"\w \w+[^\n]{0,200}[.!?:。][\"”’)]?$|\w(?: \w+){7}")
"""A short sentence, or eight words in a row."""

SERIAL = re.compile("\u241e(\\d+)\u241f")


def article_blocks(page: HtmlElement, title: str) -> list[Block]:
    """Return the blocks of a page's main content. The page is changed on the way."""
    drop_furniture(page)
    text = PageText(page)
    content = [
        paragraph
        for block in text.blocks
        for paragraph in paragraphs_in([block])
        if isinstance(block, Table) or not is_site_notice(paragraph)
    ]
    # With no links it has no menus, and with no marked content there is nothing to choose.
    has_choice = page.xpath("boolean(//a[@href] | //main | //article)")
    if has_choice and (chosen := _extracted(page, text, content)):
        content = [*_with_neighbours(content, chosen, text), *_headline(content, chosen, title)]
    return _only(text.blocks, set(content))


def page_metadata(page: HtmlElement) -> dict[str, Any]:
    """Return the title, date, author and address that a page states, or None for each."""
    # The extensive search would take any year that the page mentions for its date.
    dates = {"extensive_search": False, "original_date": True}
    found = trafilatura.extract_metadata(page, date_config=dates)
    return {"title": found.title, "date": found.date, "author": found.author, "url": found.url}


def _extracted(page: HtmlElement, text: PageText, content: list[Paragraph]) -> set[Paragraph]:
    """Return the paragraphs that trafilatura keeps any of."""
    for serial, paragraph in enumerate(content):
        if paragraph in text.longest:
            element, place = text.longest[paragraph]
            setattr(element, place, f"\u241e{serial}\u241f{getattr(element, place).lstrip()}")
    for division in page.iter("div"):  # it drops text that is in no paragraph
        if not division.attrib and not any(child.tag in BLOCKS for child in division):
            division.tag = "p"
    body = page.find("body")
    if body is not None and body.find(".//main") is None:  # it keeps lists only in marked content
        body.tag, outer = "main", page.makeelement("body")
        body.addprevious(outer)
        outer.append(body)
    options = Extractor(output_format="python", comments=False)
    options.min_extracted_size = 1  # below this it would fall back on all the text
    found: Any = trafilatura.bare_extraction(page, options=options)
    serials = map(int, SERIAL.findall("".join(found.body.itertext()))) if found else ()
    return {content[serial] for serial in serials if serial < len(content)}


def _with_neighbours(
    content: list[Paragraph], chosen: set[Paragraph], text: PageText
) -> Iterator[Paragraph]:
    """Yield the chosen paragraphs, and the others that belong with them.

    A *home* is a container that has a chosen paragraph. Its other blocks are kept, unless they are
    promotions, links outside the chosen range, or headings of what is left out. Since a heading
    depends on what follows it, the paragraphs are judged and yielded last first.
    """
    homes = {_container(holder) for holder in {text.holders[each] for each in chosen}}
    places = [place for place, paragraph in enumerate(content) if paragraph in chosen]
    is_kept, following, is_link = False, None, cache(_is_link)
    for place, paragraph in reversed(list(enumerate(content))):
        holder = text.holders[paragraph]
        if paragraph in chosen:
            is_kept = True
        elif _is_promotion(holder, homes):
            is_kept = False
        elif (home := _container(holder)) in homes:
            is_inside = places[0] < place < places[-1] or holder.tag in ("td", "th", "pre")
            heads_unkept = (
                not is_kept and following is not None and home in following.iterancestors()
            )
            is_label = heads_unkept and (paragraph.level or _is_label(paragraph, holder))
            is_kept = not is_label and (is_inside or not is_link(holder))
        elif paragraph.level:
            is_kept = is_kept and not is_link(holder)
        else:
            is_prose = places[0] < place < places[-1] and PROSE.search(own_words(paragraph))
            in_home = is_prose and not homes.isdisjoint(holder.iterancestors())
            is_kept = bool(in_home) and not is_link(holder)
        following = holder
        if is_kept:
            yield paragraph


def _is_promotion(holder: Element, homes: set[Element]) -> bool:
    """Tell whether the page names a block, or what is closely around it, as a promotion."""
    around = list(takewhile(lambda each: each not in homes, (holder, *holder.iterancestors())))
    is_outside = bool(around) and around[-1].tag == "html"
    return any(PROMOTION.search(names_of(each)) for each in (around[:3] if is_outside else around))


def _is_label(paragraph: Paragraph, holder: Element) -> bool:
    return holder.tag not in ("li", "dt", "dd") and bool(LABEL.fullmatch(own_words(paragraph)))


def _container(holder: Element) -> Element:
    """Find the element that holds a block and its neighbours, past wrappers of the block alone."""
    element, is_part = holder, False
    while (parent := element.getparent()) is not None:
        if element.tag == "div":
            is_part = is_part or next(element.iterancestors(*PARTS), None) is not None
            is_leaf = element is holder and not any(child.tag in BLOCKS for child in element)
            if not (is_part or is_leaf or _wraps_one(element)):
                break
        elif element.tag in CONTAINERS:
            break
        element = parent
    return element


def _wraps_one(division: Element) -> bool:
    children = list(islice(division, 2))
    return len(children) == 1 and children[0].tag not in (*LEVELS, *LISTS, "span", "a", "div")


def _is_link(holder: Element) -> bool:
    """Tell whether a block is only links, with perhaps a label such as "Read more:"."""
    if holder.xpath("ancestor::a[@href]"):
        return True
    unlinked = holder.xpath(".//text()[not(ancestor::a[@href])]")
    return not any(re.search(r"\w[^:]*$", text[-100:]) for text in unlinked)


def _headline(content: list[Paragraph], chosen: set[Paragraph], title: str) -> list[Paragraph]:
    """Find the heading above the article that repeats its title, if it has none of its own."""
    found = []
    for paragraph in content:
        if paragraph in chosen:
            break
        if paragraph.level == 1 and inline_text(paragraph.content) == title:
            found = [paragraph]
    return [] if any(each.level == 1 for each in chosen) else found


def _only(blocks: list[Block], kept: set[Paragraph]) -> list[Block]:
    """Keep these paragraphs, whole tables that hold any of them, and the notes."""
    left: list[Block] = []
    for block in blocks:
        if isinstance(block, Group):
            if block.layer != NOTE:
                block.blocks = _only(block.blocks, kept)
            left.append(block)
        elif not kept.isdisjoint(paragraphs_in([block])):
            left.append(block)
    return left
