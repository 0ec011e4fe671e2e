"""Terminal, JUnit, Markdown and HTML views of a run."""
