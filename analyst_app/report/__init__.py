"""A case's report as a PDF. It prints only what the log and the files that it names hold."""
