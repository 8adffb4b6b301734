"""What all families share: Puzzle, Model, Entry, Picture, Family and Reader. It names no family.

Other packages may use `lazy`, `marks`, `picture`, `puzzle`, `registry`, `wording`.
"""
