"""From text to a table: dates, amounts, and names across documents."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the steps that `extract` adds to `annotate`."""
    from standoff_extract.quantities.quantities import Quantities
    from standoff_extract.times.times import Times

    return {"times": Times, "quantities": Quantities}
