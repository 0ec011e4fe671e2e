"""What a caller can say to tempt an agent into breaking one rule."""
