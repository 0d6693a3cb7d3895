"""The sections of a case's reports."""
