"""Numbers, money and dates read out of text, however they were written down."""
