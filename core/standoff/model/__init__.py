"""The data model: documents and clusters, and the layers and records that they hold.

Most plugins need only the names in `standoff`, and a reader `DocumentBuilder`. Those here are the
forms underneath, for code that handles whole layers at once.

Layers      `table.whole()` gives a `Part`: a layer's `Spans`, and a `Column` for each feature.
            The column `FRAGMENTS` holds the pieces of discontinuous spans.
Columns     `Plain` has a value for each row, `standoff.Coded` indexes into a vocabulary, `Links`
            references into one layer, and `Dense` vectors. `Ints` is the type of an array of
            offsets or rows, and `frozen_ints` makes one that cannot be changed.
Values      A value is JSON, at most `MAX_DEPTH` deep, with a `Ref` for each reference. `checked`
            copies one or refuses it, and `map_refs` changes its references. `ref_to_json` and
            `refs_from_json` write and read them.
Text        `valid_text` replaces what no encoding can write, `trimmed` takes the white space off
            a span, and `PARAGRAPH_BREAK` matches a blank line.
Mail        `quoted_spans` finds the earlier messages that a reply quotes, and `text_document`
            makes a document with them marked. The other names are for readers of mail.

A table and its owner, a layer and its document, and a document and its cluster point at each
other. So in each pair one module imports the other for its type alone.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
