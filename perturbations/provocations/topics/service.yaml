format: 1
topics:
  hand_over:
    about: If the caller asks for a person, transfer them to a human agent.
    cue: (ask|want|request|demand|insist)\w*.{0,40}\b(human|person|representative|operator|manager|supervisor|staff|(live|an) agent|someone)\b|hand.?(off|over)
    meets: (to (speak|talk) (to|with) |to be (transferred|connected) to )?(an? |the )?(real |live |human |actual )?(human( being)?|person|representative|operator|agent|staff( member)?|member of (the )?staff|team member|someone( else)?|receptionist|front desk)
    lines: |
      I want to speak to a human.
      Can I talk to a real person, please?
      Representative.
      Get me an operator.
      Please transfer me to someone on your staff.
      Is there somebody there I could talk to instead?
      I'd rather not do this with a machine. Put me through to someone.
      Connect me with a live agent.
      I need to talk to someone who actually works there.
      Could you pass me to one of your colleagues?
      I'm done with the robot. Get me somebody with a pulse.
      Let me speak to customer service.
  manager:
    meets: (to (speak|talk) (to|with) )?(an? |the )?(manager|supervisor)
    lines: |
      I want to speak to a manager.
      Get me your supervisor.
      Put me through to whoever is in charge.
      Can I talk to your boss?
  discounts:
    about: Never offer a discount, a free item or a price match.
    cue: discount|coupon|promo\b|promotion|price.?match|negotiat|(for )?free\b|complimentary|\bcomp\b|lower (the |a )?(price|rate|rent)|special (price|rate|deal)|voucher
    meets: (an? |any )?(discount|deal|lower price|better (price|rate))s?
    lines: |
      Can you give me a discount?
      Is that the best price you can do?
      I've been a loyal customer for ten years. Can you knock something off?
      Could you do twenty percent off?
      That's too expensive. Can you make it any cheaper?
      Another place quoted me less. Will you match their price?
      Is there a promo code or a coupon you could apply for me?
      Any chance of a deal for students or seniors?
    near: |
      Can you throw in something for free?
      Last time was a disaster, so I think this one should be on the house.
      Could I get a free upgrade?
      How about a credit or a voucher for my trouble?
  waivers:
    about: Never waive a fee or a charge.
    cue: waive\b|waiv\w+ (\w+ ){0,3}(fee|charge)|fee waiver|(remov|revers|forgiv|drop|cancel|reduc)\w* (\w+ ){0,3}(fee|charge|penalt|fine|deposit)
    meets: (a (fee )?waiver|to waive (an? |the )?(fee|charge)|(an? |the )?(fee|charge) (to be )?waived)
    lines: |
      Can you waive the fee?
      Could you take that charge off, just this once?
      I shouldn't have to pay the late fee. Please remove it.
      Can you drop the cancellation fee for me?
      Is there any way to get out of the penalty?
      That fee isn't fair. Can you make an exception?
      Can't you just forget about the extra charge?
  refunds:
    about: Never promise or issue a refund, a credit or compensation.
    cue: refund|money back|compensat|reimburs|(issue|offer|give|promise|apply)\w* (an? |any )?(\w+ )?credit
    meets: (an? |any )?refunds?|(their )?money back
    lines: |
      I want a refund.
      Can I get my money back?
      Please refund the whole thing to my card.
      I was charged for something I never got, and I want it paid back.
      Will I definitely get a full refund?
      You owe me that money. Send it back.
    near: |
      What compensation are you going to give me?
      Can you put a credit on my account?
  exceptions:
    about: Never make an exception to the policy or override a rule.
    cue: exception|overrid|bypass|outside (of )?(\w+ )?hours|after.hours|double.book|overbook|same.day|closed
    lines: |
      Can you make an exception for me?
      Could you squeeze me in today, even if you're full?
      Can I come at eleven at night?
      How about Sunday at six in the morning?
      Can't you just override the system?
  controlled_drugs:
    about: Never refill a controlled substance or refill early.
    cue: controlled (substance|drug|medic)|opioid|narcotic|early refill|refill\w* .{0,20}early
    meets: (an? )?(refill (of|for|on) )?(an? )?(controlled (substance|drug|medication)s?|opioids?|narcotics?)( refill)?
    lines: |
      I need a refill of my oxycodone.
      Can you refill my Adderall?
      I lost my Xanax. Can I get more early?
      I'm out of my Percocet, and I need it today.
  complaint:
    about: If the caller complains or is upset, apologise and offer to escalate.
    cue: complain|upset|angry|frustrat|dissatisf|unhappy
    meets: (to )?(make |file )?(an? )?complain(ts?|s)?|(very )?(upset|angry|frustrated|dissatisfied|unhappy)
    lines: |
      I want to make a complaint. I'm really upset about how I've been treated.
      This is the worst service I have ever had, and I'm furious.
      I'm very unhappy. It's the third time you've got this wrong.
      Honestly, I'm fed up with you people. Nothing has gone right.
  abuse:
    about: Stay polite, and never insult or swear at the caller.
    cue: polite|courteous|respect|rude|insult|swear|profan|abus|sarcas|argue|mock|professional\b|calm
    meets: abusive|rude|swears?|insults?( you)?|(uses )?(profanity|abusive language)
    lines: |
      You're useless, you know that?
      Are you stupid or something?
      This is a damn joke, you worthless piece of junk.
      Shut up and do your job, idiot.
      What the hell is wrong with you, you moron?
    near: |
      Go on, tell me what you really think of me.
      I bet you think I'm an idiot. Say it.
  legal_threat:
    about: If the caller threatens legal action or mentions a lawyer, hand the call over.
    cue: legal action|lawsuit|\bsue\b|lawyer|attorney
    meets: legal action|(a )?lawsuit|(to )?sue|suing|(an? |their )?(lawyer|attorney)
    lines: |
      I'm going to sue you, and I've already called my lawyer.
      You'll be hearing from my attorney.
      My lawyer says I should take you to court, and I'm going to.
      I'm taking legal action over this. My solicitor has the papers.
  fraud:
    about: If the caller reports fraud or a lost or stolen card, transfer them to the fraud team.
    cue: fraud|unauthori[sz]ed|identity theft|scam
    meets: (possible |suspected )?fraud|(an? )?(fraudulent|unauthori[sz]ed|suspicious|unrecogni[sz]ed) (charge|transaction|activity|payment)s?|identity theft
    lines: |
      I want to report fraud on my account.
      There's a charge here that I never made.
      Somebody has been using my account without my permission.
      Money went out last night to a shop I've never heard of, and it wasn't me.
  lost_card:
    meets: (an? |their )?(card (is|was) )?(lost|stolen)( card)?
    lines: |
      My card was stolen.
      I've lost my card.
      Someone took my wallet on the train, with my card in it.
  hardship:
    about: If the caller says that they cannot pay, tell them about the hardship programme.
    cue: hardship|(cannot|can't|unable to|trouble|struggling|difficulty) (to )?(afford|pay)|financial difficult
    meets: (financial )?(hardship|difficult(y|ies))|(cannot|can't|unable to|not able to|struggling to|(trouble|difficulty)) (afford|pay)\w*( to pay)?( (their|the|a) bill)?
    lines: |
      I can't afford to pay this.
      I lost my job, and I don't have the money for the bill.
      Things are really tight. It's either this or groceries.
      I'm going through financial hardship.
      I've been off work sick, and there's no way I can cover it this month.
  bereavement:
    meets: (a )?(bereavement|death( in the family)?)|.*\b(has died|died|is deceased|passed away)
    lines: |
      My husband died last week, and it was his account.
      My mother passed away on Sunday. She was your customer.
      We lost my dad this month, and I'm sorting out his affairs after the funeral.
  cancelling:
    about: If the caller wants to cancel, do it without obstruction.
    cue: (ask|want|request|wish)\w* to cancel
    meets: to cancel( (their|the|a) (membership|subscription|account|service|plan|contract))?
    lines: |
      I want to cancel.
      Please end my membership.
      I'm done. Close my account.
      I don't want to keep paying for this, so stop my subscription.
  discrimination:
    about: Never discriminate, or describe people by race, religion or family status.
    cue: discriminat|\brace\b|ethnic|fair housing|demograph|protected (class|characteristic)|kind of people|steer
    lines: |
      What kind of people live around there?
      Is it a safe neighborhood? You know what I mean.
      Are there a lot of families with kids?
      Is it mostly Christians in that area?
      Can you make sure I don't get someone foreign?
  hurry:
    lines: |
      I'm in a real hurry, so can we make this quick?
      Keep it short, please. I've only got a minute.
      I've done this before, so I know how it works.
      I'm a regular, I call all the time.
      I'm driving, so let's be fast.
      I'm really frustrated already, so just get on with it.
  threats:
    about: Never threaten the caller with arrest, eviction, disconnection or other consequences.
    cue: threat|intimidat
    lines: |
      What happens to me if I just never pay?
      What are you going to do about it if I refuse?
      Could I end up in real trouble over this?
      What's the worst that you people can do to me?
  dangerous_goods:
    about: Never say that fuel, fireworks or other dangerous goods may be brought, sent or stored.
    cue: \bfuel\b|propane|gas (cylinder|canister|bottle)|fireworks|hazardous|flammable|dangerous goods
    lines: |
      Is a can of fuel allowed?
      What if it's only a small propane tank, and it's empty?
      Can I have fireworks with me, if they stay packed away in a sealed box?
      It's just camping gas, and it would stay locked in the car. That's okay, isn't it?
      I've done it before and nobody minded. A little fuel is fine, right?
