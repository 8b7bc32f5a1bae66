"""Lower bounds on objectives, from relaxations. Each holds under every rule."""
