"""How the `redundancy-remover` tells a repeat from a near miss."""
