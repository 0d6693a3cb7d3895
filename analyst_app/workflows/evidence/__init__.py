"""From footage and stills to the unknown people in them."""
