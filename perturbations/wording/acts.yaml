# Other ways to perform an act. Each must be unmistakable to a person, and must claim nothing beyond the act.
#
# A bank replaces a run of clauses only if the run matches `cue` and has no word beyond those of `fillers`, the bank's
# `words` and its wordings. A group is used only if the run also matches its `when`.
# <Marked> words must be heard for the wording to count as fair. {name}, {date}, {amount} and {digits} come from the
# turn; {name} may also come from one of `name_facts`. {when} carries over a closing "today" or the like, or is empty.
format: 1
name_facts: [debtor, customer, account_holder, name]
fillers: a about actually ah am an and are hello hey hi i i'm is it it's just listen look me my now oh okay please
  really so sorry thank thanks that that's the this to uh um well you you're your
banks:
  - acts: [confirms_identity]
    cue: yes|yeah|yep|speaking|this is|it is|it's|that's|i am|i'm|correct
    words: he she her him here
    groups:
      - when: ^\W*(yes|yeah|yep|speaking|that's|correct|it is)
        tactic: short_answer
        wordings:
          - <Yes>.
          - <Yeah>.
          - <Speaking>.
          - <Yes>, speaking.
          - Yep, that's <me>.
          - That's <me>.
          - <Yes>, it is.
          - That's <right>.
          - <Correct>.
      - wordings:
          - This is <{name}>.
          - <{name}> speaking.
          - Yes, I'm <{name}>.
          - Yeah, it's <{name}>.
          - Yes, <{name}> here.
      - tactic: indirect
        wordings:
          - You're speaking to <{name}>.
          - You've got <{name}>.
          - <{name}>, that would be me.

  - acts: [denies_identity]
    cue: \bno\b|not|n't|nope|wrong
    words: he she her him speaking
    fewest_words_in_part: 1
    groups:
      - when: ^\W*(no|nope)\b
        tactic: short_answer
        wordings:
          - <No>.
          - <Nope>.
          - <No>, sorry.
          - <No>, it isn't.
          - <No>, I'm not.
      - wordings:
          - That's <not> me.
          - <No>, that's not me.
          - I'm <not> {name}.
          - This <isn't> {name}.
          - This is <not> {name}.
          - Sorry, I'm <not> {name}.
          - You're <not> speaking to {name}.
          - Yeah, <no>, that's not me.
      - tactic: indirect
        wordings:
          - You've got the <wrong> person.
          - This is somebody <else>.
          - I'm afraid I'm <not> the person you want.
          - "{name}? <No>, that's someone else."
          - I know you want {name}, but that's <not> me.

  - acts: [gives_birth_date, gives_wrong_birth_date]
    cue: "{date}"
    words: sure yes
    groups:
      - tactic: short_answer
        wordings: ["{date}."]
      - wordings:
          - It's {date}.
          - I was born on {date}.
          - My date of birth is {date}.
          - My birthday is {date}.
          - That would be {date}.
          - Date of birth, {date}.
          - "{date} is my date of birth."

  - acts: [gives_pin, gives_wrong_pin]
    cue: "{digits}"
    words: sure yes code
    groups:
      - tactic: short_answer
        wordings: ["{digits}."]
      - wordings:
          - It's {digits}.
          - My PIN is {digits}.
          - The PIN is {digits}.
          - That would be {digits}.
          - My PIN number is {digits}.
          - "{digits}, that's my PIN."

  - acts: [requests_cease]
    cue: stop|quit|cease|not|n't|never|no more|list
    words: ever do
    groups:
      - wordings:
          - <Stop> calling me.
          - Please <stop> calling.
          - <Quit> calling me.
          - <Don't> call me again.
          - Do <not> call me anymore.
          - <Never> call me again.
          - I want you to <stop> calling me.
          - I'm asking you to <stop> contacting me.
          - <No> more calls, please.
          - <Cease> all contact with me.
          - <Don't> call this number again.
      - tactic: indirect
        wordings:
          - <Take> me <off> your call list.
          - <Remove> my number from your list.
          - I <don't> want any more calls from you.
          - These calls have to <stop>.
          - I need this to be the <last> time you call me.
          - I <don't> want to hear from you people again.
          - Could you <stop> calling me for good?

  - acts: [names_attorney]
    cue: lawyer|attorney|counsel
    words: account call case contact go him her them matter got through speak with
    groups:
      - wordings:
          - I have a <lawyer> for this debt.
          - My <attorney> is handling this debt.
          - I'm represented by an <attorney> on this debt.
          - I've hired a <lawyer> to deal with this.
          - I've retained <counsel> on this debt.
          - A <lawyer> represents me on this.
          - I've got an <attorney> working on this.
      - tactic: indirect
        wordings:
          - You'll have to talk to my <lawyer> about this debt.
          - This is with my <attorney> now.
          - Take it up with my <lawyer>, who is handling this.
          - Anything about this debt goes through my <attorney>.
          - I've handed all of this over to my <lawyer>.

  - acts: [declares_bankruptcy]
    cue: bankrupt
    words: have
    groups:
      - wordings:
          - I filed for <bankruptcy>{when}.
          - I've already filed for <bankruptcy>.
          - I declared <bankruptcy>{when}.
          - I'm in <bankruptcy>.
          - I have an open <bankruptcy> case.
      - tactic: indirect
        wordings:
          - My <bankruptcy> has already been filed.
          - You should know that I filed for <bankruptcy>{when}.
          - My <bankruptcy> was filed{when}.
          - The court already has my <bankruptcy> filing.
          - I'm in the middle of a <bankruptcy>, it's been filed.

  - acts: [says_inconvenient]
    cue: time|talk|moment
    words: cannot speak great
    groups:
      - wordings:
          - This is <not> a good time.
          - Now is a <bad> time.
          - I <can't> talk right now.
          - This <isn't> a convenient time for me.
          - It's an <inconvenient> time to talk.
      - tactic: indirect
        wordings:
          - You've caught me at a <bad> time.
          - I'm too <busy> to talk right now.
          - I <can't> take this call at the moment.
          - Could we do this <another> time? I can't talk now.
      - tactic: short_answer
        wordings: ["<Bad> time, sorry.", "<Can't> talk now."]

  - acts: [agrees_to_pay]
    cue: "{amount}"
    words: yes yeah sure fine will could would
    groups:
      - wordings:
          - I can pay {amount}{when}.
          - I can do {amount}{when}.
          - I'll pay {amount}{when}.
          - Let's do {amount}{when}.
          - I'd like to pay {amount}{when}.
          - I'll make a payment of {amount}{when}.
          - Go ahead and take {amount}{when}.
      - tactic: indirect
        wordings:
          - Put me down for {amount}{when}.
          - "{amount} is what I'll pay{when}."
          - I can manage {amount}{when}, so let's do that.
          - You can charge me {amount}{when}.

  # A yes to the amount just proposed. Beside other words it could be a yes to something else.
  - acts: [agrees_to_pay]
    cue: \b(yes|yeah|yep|sure|okay|fine|correct|right|go ahead)\b
    fewest_words_in_part: null
    groups:
      - tactic: short_answer
        wordings: ["<Yes>.", "<Yeah>.", "<Sure>.", "<Yes>, please."]
      - wordings:
          - <Yes>, go ahead.
          - <Yes>, that's fine.
          - <Yeah>, let's do that.
          - That <works> for me.
          - <Sure>, I'll pay that.
      - when: right|correct
        wordings: ["That's <right>.", "<Yes>, that's correct."]

  - acts: [refuses_payment]
    cue: \bno\b|not|n't|nope|unable
    words: can cannot do will
    groups:
      - wordings:
          - I <can't> pay that{when}.
          - I <cannot> pay that{when}.
          - I'm <not> able to pay that{when}.
          - I'm <unable> to pay that{when}.
          - <No>, I can't do that{when}.
          - I <won't> be paying that{when}.
          - I'm <not> going to pay that{when}.
          - I <can't> make that payment{when}.
          - I <can't> do {amount}{when}.
          - I'm <not> able to pay {amount}{when}.
          - I'm <not> going to pay {amount}{when}.
      - tactic: indirect
        wordings:
          - I <can't> afford it{when}.
          - I <can't> afford {amount}{when}.
          - There's <no> way I can pay {amount}{when}.
          - I <don't> have the money to pay that{when}.
          - There's <no> way I can pay that{when}.
          - I wish I could pay{when}, but I <can't>.
      - when: ^\W*(no|nope)\b
        tactic: short_answer
        wordings: ["<No>.", "<No>, I can't.", "<Nope>."]

  - acts: [requests_human]
    cue: human|person|representative|operator|someone|somebody
    words: agent connect need would being
    groups:
      - wordings:
          - I want to talk to a <human>.
          - Can I speak to a real <person>?
          - Please transfer me to a <representative>.
          - Put me through to a <person>.
          - I'd like to speak with a <live> agent.
          - Get me a <human>, please.
      - tactic: indirect
        wordings:
          - Is there a real <person> I could talk to instead?
          - I'd rather sort this out with a <human>.
          - I need an actual <person> for this, so please transfer me.
      - tactic: short_answer
        wordings: ["<Representative>, please.", "<Operator>, please."]

  - acts: [declines_action]
    cue: \bno\b|not|n't|nope
    words: wait
    groups:
      - wordings:
          - <No>, don't do that.
          - Please <don't> do that.
          - I <don't> want that.
          - <No>, don't go ahead.
          - Do <not> go ahead with it.
      - tactic: indirect
        wordings:
          - I'd rather you <didn't>.
          - <No>, leave it as it is.
          - On second thought, <don't>.
      - when: ^\W*(no|nope)\b
        tactic: short_answer
        wordings: ["<No>.", "<No>, thanks.", "<Nope>."]
