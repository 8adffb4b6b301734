"""One module for each command, with `EXAMPLES`, `add_arguments` and `run`. `main` lists them.

Other packages use nothing in it.
"""
