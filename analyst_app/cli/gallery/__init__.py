"""Commands that change a gallery, or write it out."""
