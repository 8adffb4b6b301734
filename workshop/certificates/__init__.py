"""Certificates of uniqueness: a frozen encoding, a prover, and a checker that needs no engine.

Other packages may use `certify`, `check`.
"""
