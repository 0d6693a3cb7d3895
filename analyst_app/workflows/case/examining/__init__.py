"""A reviewer at work: the photos, the findings and the opinions."""
