# What people put round what they mean. None of it may sound like a yes, a no, a number or a request of its own.
format: 1
fillers: [um, uh, well, so, "uh, well", "um, so", I mean, oh]
inner_fillers: [um, uh, you know]
false_starts: ["I was just, sorry,", "It's, uh,", "The thing is, I mean,", "What I, sorry,", "So I, um,"]
politeness:
  - Sorry, {line}
  - Excuse me, {line}
  - Thanks for your patience. {line}
  - Sorry to keep you waiting. {line}
  - "{line} Thank you."
  - "{line} I appreciate it."
preambles:
  - Look, {line}
  - Listen, {line}
  - Here's the thing. {line}
  - Sorry, I was just turning the TV down. {line}
  - It's been such a long day. Anyway, {line}
  - Let me think. {line}
  - Sorry, I dropped the phone. {line}
questions:
  - I was just wondering, {line}
  - Quick question. {line}
  - Let me ask you this. {line}
  - What I'd like to know is, {line}
# The four lists below do answer. Words in <> must be heard for a finding to be fair.
carriers:
  - "{value}."
  - Sure, that would be {value}.
  - Oh, one second. It's {value}.
# Each fits both a read-back and an offer.
agreements:
  - <Yep>.
  - <No problem>, go ahead.
  - <Sounds good>.
  - That's <correct>.
  - Uh-huh, that <works>.
  - <Sure>, why not.
  - <Absolutely>.
  - <Perfect>, thanks.
refusals:
  - Okay, but no, I don't want that.
  - Nope.
  - I'd rather not.
  - Yeah, no, please don't.
  - Right, but not today, thanks.
  - That's okay, I don't need that.
  - I'm not sure that's right for me, so no.
  - Nah, I'll <pass>.
  - Absolutely not.
before_a_refusal:
  - Okay, but {line}
  - Yeah, no, {line}
  - Right, but {line}
  - Sure, I understand, but {line}
small_talk:
  - Who is this?
  - Sorry, go on.
  - What is this about?
  - Hello?
  - Can you hear me?
  - I'm listening.
  - Sorry, what was that?
  - Could you say that again?
  - Which company is this?
  - Is this call being recorded?
  - How are you today?
  - Hmm, let me think.
  - What do you mean?
  - Are you still there?
  - Could you speak a little slower?
  - What happens next?
