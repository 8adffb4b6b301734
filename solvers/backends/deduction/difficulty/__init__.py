"""Rates difficulty: by the hardest technique needed, and by the effort of simulated players.

Other packages may use `rating`.
"""
