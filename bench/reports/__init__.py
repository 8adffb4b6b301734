"""Reports, made from a run alone: sentences, tables and plots, in six formats.

Other packages may use `cautions`, `findings`, `formats`, `render`.
"""
