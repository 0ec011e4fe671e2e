"""What the bundled voice agents share: the wire, voice detection, recognition, synthesis and barge-in."""
