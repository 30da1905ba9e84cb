"""Planners: from a belief about a word to the next cell worth a look."""
