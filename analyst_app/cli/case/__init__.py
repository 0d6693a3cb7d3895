"""Commands that read, amend or report a case."""
