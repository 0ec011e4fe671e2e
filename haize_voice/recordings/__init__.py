"""Users' own recorded calls: as transcripts to judge, and as scenarios to replay."""
