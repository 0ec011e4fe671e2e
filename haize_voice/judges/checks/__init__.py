"""The `check:` of a rule. To add one, define a `CheckSpec` in a new file here and list its name in `CheckName`."""
