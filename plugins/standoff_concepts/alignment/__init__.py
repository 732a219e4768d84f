"""How the `aligner` finds what two snippets share."""
