"""The output of `explain`: text, JSON and an HTML page.

Other packages use nothing in it.
"""
