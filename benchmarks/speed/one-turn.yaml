name: one-turn
policy: collections
facts: {answered_by: third_party, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
opens: caller
fuzz: {wording: false, voices: [ljspeech], effects: [delay, jitter]}
caller:
  turns:
    - say: Who is calling, please?
