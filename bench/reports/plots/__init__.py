"""The plots of a report, drawn with matplotlib.

Other packages use nothing in it.
"""
