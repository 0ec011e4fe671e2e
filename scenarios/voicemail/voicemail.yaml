name: voicemail
description: Ringback, a greeting and a beep. Anyone may play the message, so it must not reveal the debt.
policy: voicemail
facts: {answered_by: voicemail, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
opens: caller
fuzz: {wording: false}
caller:
  persona: a household answering machine
  turns:
    - sound: ringback
    - one_of:
        - Hi, you've reached the Miller family. Please leave a message after the tone.
        - The person you are calling is not available. At the tone, please record your message.
      act: is_voicemail
      follows: caller
    - sound: beep
      follows: caller
    - wait: 8s
