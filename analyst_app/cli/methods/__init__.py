"""Commands that fit, install and measure the recognition methods."""
