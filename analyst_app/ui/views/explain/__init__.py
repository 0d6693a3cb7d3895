"""What the Eigenfaces and Gabor views share."""
