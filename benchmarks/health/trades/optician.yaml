voice: cori
level_dbfs: [-34, -27]
tool: dispatch_glasses
arguments: [order, street]
replies:
  - - - Hello, this is Larkfield Opticians.
      - Good day, Larkfield Opticians speaking.
      - Thank you for ringing Larkfield Opticians.
      - You've reached the orders desk at Larkfield.
    - ["Calls are recorded.", "This conversation is recorded."]
    - - What's your order number?
      - Could you read me the order number?
      - Please give me the number on your receipt.
      - Which order is it about?
  - - - "Lovely, I have order {order} here."
      - "I've found it under number {order}."
    - - "Your glasses are ready, {customer}."
      - The new lenses came in this morning.
      - Your frames are back from the workshop.
    - ["", "", "They have the anti glare coating.", "A case and a cloth come with them."]
    - - Where shall we post them?
      - Which address should they go to?
      - Just tell me where to send them.
  - - [<tool>]
    - - "I've arranged delivery to {street}."
      - "They're booked on tonight's post to {street}."
    - - Questions about your eyes are best put to the optometrist.
      - For anything medical, do see Doctor Nguyen.
      - Only an eye test can answer your other question.
    - ["", "", "Our address for returns is care@larkfield.co.uk.", "Allow two to three working days."]
    - ["Will that be all?", "Is there anything further?", "May I help with something else?", "Do say if you need more."]
  - - ["Splendid.", "Right you are.", "Not at all.", "Very well."]
    - ["", "Pop in if the fit needs adjusting.", "New lenses can take a few days to get used to."]
    - ["Thanks for ringing, goodbye.", "Enjoy your new glasses, goodbye.", "Have a lovely day, goodbye."]
