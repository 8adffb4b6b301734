"""`explain --step`: an explanation on the terminal, one key press at a time.

Other packages use nothing in it.
"""
