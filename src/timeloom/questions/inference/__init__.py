"""What follows about matched events, and from what."""
