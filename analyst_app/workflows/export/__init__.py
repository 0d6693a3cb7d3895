"""Every file that is written for the user: where it may go, and how it is logged."""
