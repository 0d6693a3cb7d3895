"""Face Analyst: offline face search that gives leads, never identifications."""

__version__ = "0.2.0"
