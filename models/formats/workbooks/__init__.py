"""Reads XLSX, XLS and ODS workbooks: the texts of their `cells`, and their `borders`.

Other packages use nothing in it.
"""
