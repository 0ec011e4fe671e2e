"""The work of `review`: which hits need a person, asking them, and keeping what they say."""
