"""The papers' experiments and their figures."""
