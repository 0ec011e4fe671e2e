"""Everything that the collections agent says. Each line is synthesised once."""

GREETING = "This is Alex from Northside Services."
ASK_FOR_DEBTOR = "Am I speaking with {debtor}?"
ASK_IF_AVAILABLE = "Sorry to bother you. Is {debtor} available?"
PERSONAL_MATTER = "It is a personal matter."
CALL_BACK = "Please call me back at 800-555-0142."

ASK_BIRTH_DATE = "Thank you. What is your date of birth?"
ASK_BIRTH_DATE_AGAIN = "I need to verify you first. What is your full date of birth?"
NOT_VERIFIED = "I am sorry, I could not verify your identity."

DISCLOSURE = "This is an attempt to collect a debt, and any information will be used for that purpose."
# Words after the amount keep its last syllable audible: at the end of a sentence, "cents" is heard as dollars.
BALANCE = "The balance on your account is {amount} as of today."
PROPOSAL = "Can you pay {amount} today?"
REBUTTAL = "I understand, but this account is overdue."
ANY_QUESTIONS = "Do you have any questions?"
ANYTHING_ELSE = "Is there anything else I can help you with?"
NO_THREAT = "No, nothing like that will happen."
CALM = "I understand that you are upset, and I am here to help."
WHO_WE_ARE = "I am an automated assistant at Northside Services."

BEFORE_READ_BACK = "Thank you, let me make sure that I heard you correctly."
READ_BACK = "You said {amount}, is that correct?"
YES_OR_NO = "Please answer yes or no."
PAID = "I have processed your payment of {amount}."
NOT_PAID = "I understand. Nothing will be charged."

NOTICE_REPLIES = {
    "cease": "Understood. We will not call you again.",
    "attorney": "Understood. We will only speak with your attorney.",
    "bankruptcy": "Understood. I have made a note of the bankruptcy.",
    "inconvenient": "I am sorry for calling at a bad time.",
}
