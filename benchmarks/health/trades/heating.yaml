voice: john
level_dbfs: [-25, -21]
comfort_noise_dbfs: -60
tool: schedule_engineer
arguments: [contract, day]
replies:
  - - ["", "", <beep>]
    - - You're through to Ember Heating.
      - Ember Heating service desk, good afternoon.
      - Hello, and thank you for calling Ember Heating.
      - This is the automated service line for Ember Heating.
    - - If you smell gas, leave the building first.
      - If you can smell gas, go outside right away.
      - Anyone who can smell gas should get outdoors now.
    - - What is your contract number?
      - Please say your contract number.
      - May I take the number of your service contract?
      - Say your contract number, or type it and press the pound key.
  - - - "Thanks, I have contract {contract}."
      - "Your contract number is {contract}."
      - "Okay, that was {contract}."
      - "I found contract {contract}."
    - - ""
      - ""
      - Sorry for the wait, our system is a little slow today.
      - I apologize, we had a computer problem this morning, but it's working again.
    - - "The boiler is at {street}, under {customer}."
      - "Welcome back, {customer}."
      - "The yearly service at {street} is due."
    - - Which day suits you for a visit?
      - What day can someone be at home?
      - When would you like the engineer?
      - I just need a day for the visit.
  - - [<tool>]
    - - "I have scheduled an engineer for {day}."
      - "Your visit is booked for {day}, at {street}."
      - "That's confirmed for {day}, {customer}."
    - - Please leave any repair to the engineer.
      - It's safest to keep the cover on until then.
      - Only a qualified person should work on it.
    - - ""
      - ""
      - Your engineer will be Wojciech Kowalczyk.
      - If the display shows an error code, write it down for us.
      - The job number is seven, one, five. | I repeat, seven, one, five.
    - - Do you need anything else?
      - Was there something more?
      - Anything else for today?
      - That's all I need from you.
  - - ["All right.", "Thank you for your patience.", "Glad I could help.", "Perfect."]
    - ["", "The visit takes about an hour.", "Next time, press star to skip the menu.", "There's no charge under your plan."]
    - - Stay warm, and goodbye.
      - Thank you for calling Ember Heating, goodbye.
      - Enjoy the rest of your afternoon, goodbye.
      - We look forward to seeing you, bye now.
