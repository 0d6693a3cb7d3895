"""One folder for each view of the navigation rail, and the parts that several share."""
