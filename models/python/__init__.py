"""What users bring in Python: a file that is named as `file.py:name`, and the objects in it.

Other packages may use `files`, `stored_model`.
"""
