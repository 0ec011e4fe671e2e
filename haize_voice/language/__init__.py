"""English: word lists, and the written and spoken forms of numbers, money and dates."""
