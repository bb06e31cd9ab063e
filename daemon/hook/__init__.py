"""The live hook: a host's payload in, its answer out. `pipeline.Hook` is the way in."""
