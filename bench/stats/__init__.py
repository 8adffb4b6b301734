"""Statistics on a run: rankings, speed ratios with intervals, best costs and ratings.

Other packages may use `summary`.
"""
