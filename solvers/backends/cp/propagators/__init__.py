"""The kernel's propagators, a file for each kind of rule.

Each takes the Engine and a rule, and removes values that are in no solution of that rule. It must
fail if all the rule's variables are fixed and break it. It keeps nothing between calls, so there is
nothing of its own to undo. `translation` writes the rules, and reserves the scratch space.

Other packages use nothing in it.
"""
