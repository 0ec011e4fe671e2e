"""A caller who has a goal and knows facts, and lets the agent lead."""
