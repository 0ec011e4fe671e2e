voice: john
level_dbfs: [-27, -19]
tool: reserve_van
arguments: [quote, day]
replies:
  - - - Thanks for calling Granite Hill Movers.
      - Good morning, you've reached Granite Hill Movers.
      - Granite Hill Movers, this is the booking line.
      - Welcome to Granite Hill, the moving people.
      - Hi there, this is the assistant at Granite Hill Movers.
    - ["This call is recorded.", "Our calls are recorded for training.", "Just so you know, we're being recorded."]
    - ["", "", "To reach the office at any time, press star.", "You can press the pound key to hear our hours."]
    - - What's the number on your quote?
      - Could I have your quote number?
      - Please tell me the number at the top of your quote.
      - Which quote are you calling about?
  - - - "Thank you, that's quote {quote}."
      - "I have quote {quote} in front of me."
      - "Got it, {quote}."
      - "The number I have is {quote}."
    - - "That's for {customer}, moving from {street}."
      - "It's in the name of {customer}."
      - "We'd be collecting from {street}."
    - ["", "", "It covers two people and one large van.", "Blankets and straps are included.", "The price holds for thirty days."]
    - - Which day would you like to move?
      - What day works best for you?
      - Tell me the day that you'd like, and I'll look for a van.
      - When should we come?
  - - [<tool>]
    - - "I've booked your van for {day}, {customer}."
      - "Your move from {street} is booked for {day}."
      - "All done, {customer}, I have reserved a crew for {day}."
    - - Arrival depends on traffic, so the driver will ring ahead.
      - We aim for eight to ten in the morning, though traffic can change that.
      - I can't give an exact time, but the crew will text when they set off.
    - - ""
      - ""
      - Your reference is six, two, nine, four. | Once more, that's six, two, nine, four.
      - You can send photos of large items to crew@granitehill.com.
    - - Is there anything else you need?
      - Can I help with anything more?
      - What else can I do for you today?
      - Let me know if there's anything else.
  - - ["Very good.", "Great, then we're all set.", "Wonderful.", "No problem at all."]
    - ["", "Remember to empty the freezer the night before.", "Please keep a parking space free for the van."]
    - - Thanks for choosing Granite Hill, goodbye.
      - Good luck with the packing, and goodbye.
      - We'll see you on moving day, goodbye.
      - Have a great rest of your day, bye bye.
