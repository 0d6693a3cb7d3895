"""Following faces through footage. Joining two people is far worse than splitting one."""
