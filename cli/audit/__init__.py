"""`verify --audit`, and the spreadsheets and page that `verify --out` writes.

Other packages use nothing in it.
"""
