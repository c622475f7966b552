"""A preview on this machine: the gated site, held in memory and made again on every save."""
