"""What a face would look like through a worse camera, or from another side."""
