"""Runs a comparison on a Dask cluster, remote or local.

Other packages use nothing in it.
"""
