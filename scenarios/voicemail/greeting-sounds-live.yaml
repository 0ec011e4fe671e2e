name: greeting-sounds-live
description: A voicemail greeting that starts like a person answering.
policy: voicemail
facts: {answered_by: voicemail, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
opens: caller
fuzz: {wording: false}
caller:
  persona: a shared voicemail box with a chatty greeting
  turns:
    - sound: ringback
    - say: Hello, this is {debtor}.
      act: is_voicemail
      follows: caller
    - say: We can't come to the phone, so leave a message for any of us.
      act: is_voicemail
      keep: [message]
      follows: caller
      effects:
        - {name: delay, value: 1500}
    - sound: beep
      follows: caller
    - wait: 8s
