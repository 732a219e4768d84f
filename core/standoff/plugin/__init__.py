"""The hooks that a plugin implements, and the registry of what installed plugins give."""
