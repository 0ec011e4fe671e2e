"""Wire protocols, each a pure codec between messages and frames."""
