"""One drawing of a puzzle, which becomes a PDF book, an SVG file or part of a page."""
