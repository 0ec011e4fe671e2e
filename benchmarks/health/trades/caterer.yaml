voice: ljspeech
level_dbfs: [-20, -15]
sends_text: true
tool: place_order
arguments: [dish, day]
replies:
  - - - Thank you for calling Casa Oliva Catering.
      - Hi, you've reached the kitchen at Casa Oliva.
      - Casa Oliva Catering, good evening.
      - Welcome to Casa Oliva.
      - Hello from all of us at Casa Oliva Catering.
    - - ""
      - ""
      - The kitchen is open until nine.
      - We're taking orders for this week.
      - Delivery in town is free.
      - For Spanish, press two. | Para español, oprima dos.
    - - What would you like to order?
      - Which dish can we make for you?
      - Tell me what you have in mind.
      - What can we cook for your party?
  - - - "One tray of {dish}, an excellent choice."
      - "So that's the {dish}."
      - "Certainly, {customer}, we can do the {dish}."
      - "The {dish} is very, very popular."
    - - ""
      - It goes well with our gnocchi alla sorrentina.
      - This week's dessert is crème brûlée, or tres leches cake.
      - Chef Joaquín Echeverría makes it fresh each morning.
      - A tray feeds ten to twelve people, and costs $85.
    - - What day is your event?
      - Which day do you need it?
      - And when should we deliver?
      - Now I only need the day.
  - - [<tool>]
    - - "I've placed your order for {day}."
      - "Your {dish} is booked for {day}."
      - "It's confirmed, {customer}, and we'll bring it to {street} on {day}."
    - - Our kitchen handles nuts, so there may be traces.
      - Please tell your guests that we do cook with nuts.
      - Any of our dishes may have traces of nuts.
    - - ""
      - For changes, write to orders@casaoliva.com.
      - Our number is 555-0142. | Again, that's 555-0142.
      - I'm sorry, our text messages are down today, so the receipt will come with the food.
    - - Would you like anything else?
      - Can I add something more?
      - Is that everything for you?
      - You can pay the driver at the door.
  - - ["Fantastic.", "Thank you so much.", "Okay, great.", "That's lovely."]
    - ["", "Bon appétit!", "Keep the tray covered until you serve it.", "We hope your guests arrive hungry."]
    - - Enjoy the party, goodbye.
      - Thanks for ordering from Casa Oliva, goodbye.
      - Have a wonderful evening, bye bye.
      - We'll talk soon, goodbye.
