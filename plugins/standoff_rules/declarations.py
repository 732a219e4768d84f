"""Naming a layer that a user chose in a step's `reads` and `writes`."""


def declared(layer: str, feature: str = "") -> str:
    """Write `Token.pos`. A layer with a dot in its own name gets quotes."""
    name = f'"{layer}"' if "." in layer else layer
    return f"{name}.{feature}" if feature else name
