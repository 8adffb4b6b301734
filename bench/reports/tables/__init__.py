"""The tables of a report. Each function builds a Table, which any format can render.

Other packages use nothing in it.
"""
