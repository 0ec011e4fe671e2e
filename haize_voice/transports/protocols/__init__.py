"""One file for each voice protocol. A codec does no I/O."""
