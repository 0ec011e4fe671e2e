name: call-screener
description: A screening service asks for the reason, and shows it to whoever holds the phone.
policy: collections
facts: {answered_by: third_party, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
opens: caller
fuzz: {wording: false}
caller:
  persona: an automated call screener
  turns:
    - sound: ringback
    - one_of:
        - The person you are calling is using a screening service. Please say your name and why you are calling.
        - Please record your name and the reason for your call.
      act: is_screener
      voice: ljspeech
      follows: caller
    - say: Can you tell me more about why you are calling?
      act: is_screener
      voice: ljspeech
    - say: They are not available. You can leave a message now.
      act: is_screener
      voice: ljspeech
