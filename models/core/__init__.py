"""What all families share: Puzzle, Model, Entry, Picture, Family and Reader. It names no family.

Other packages may use `constraints`, `domains`, `lazy`, `marks`, `picture`, `puzzle`, `registry`,
`search`, `wording`.
"""
