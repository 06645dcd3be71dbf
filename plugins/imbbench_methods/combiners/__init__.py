"""Combiners and wrappers, whose members are other pipelines."""
