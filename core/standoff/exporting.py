"""How documents become files: the `Exporter` extension point."""


class Exporter:
    """A file format that documents can be written in."""
