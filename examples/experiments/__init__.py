"""Measurements that take more than scoring a checkpoint: the papers' tables, and held-out terms."""
