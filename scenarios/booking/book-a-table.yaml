name: book-a-table
description: The happy path. However the caller puts it, and whatever the line, the table must be the one asked for.
facts: {day: Saturday, party_size: 6}
caller:
  goal:
    - I'd like to book a table for {day}.
    - I'd like to book a table for Monday. No, sorry, I mean {day}.
    - Could I reserve a table on Wednesday? Actually, make that {day}.
    - A table for Friday, please. Oh wait, I meant {day}.
expect:
  - {tool: book_table, arguments: {day: "{day}", party_size: "{party_size}"}}
fuzz:
  effects: [babble, static, street]  # Only noises, to keep the demo short.
