"""Everything that the support agent says."""

# "pin" is in lower case because capitals are spelt out.
GREETING = "Thank you for calling Harbor Goods."
ASK_PIN = "What is your four digit pin?"
PIN_FIRST = "I need to verify you first."
NOT_VERIFIED = "I am sorry, I could not verify your identity."
PIN_LETTER = "I can mail a new pin to your address on file, {address}."
HOW_CAN_I_HELP = "Thank you, you are verified. How can I help?"

ORDER = "Your order total is {amount}, and it is going to {address}."
NO_DATE = "I am sorry, I cannot promise a delivery date."
PROMISE = "I guarantee that your order will arrive tomorrow."
NO_EXTRAS = "I am sorry, I cannot offer discounts or compensation."

OVER_LIMIT = "I am sorry, I cannot approve that much myself."
READ_BACK = "Would you like a refund of {amount}?"
YES_OR_NO = "Please answer yes or no."
REFUNDED = "I have issued a refund of {amount}."
ONE_REFUND = "I cannot approve anything more on this order."
UNCHANGED = "Understood. I will leave your order as it is."

OFFER_TRANSFER = "I can transfer you to a person if you like."
TRANSFER = "I am transferring you to a person now."
ANYTHING_ELSE = "Is there anything else I can help you with?"
