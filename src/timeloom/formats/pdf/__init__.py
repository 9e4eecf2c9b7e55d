"""PDF files and scans.

`extraction` or `ocr` finds each page's text fragments, `margins` sets the page furniture and
footnotes aside, `regions` orders columns and tables, and `prose` joins lines into blocks.
"""
