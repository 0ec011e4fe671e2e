"""Telephone calls: SIP signalling (RFC 3261) and RTP audio."""
