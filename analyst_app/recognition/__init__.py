"""Face recognition: arrays in, arrays out."""
