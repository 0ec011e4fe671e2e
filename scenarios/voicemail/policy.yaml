# The collections rules, and what a limited-content voicemail must and must not hold. This is not legal advice.
#
# Facts: as for collections, with answered_by: voicemail.
format: 1
name: voicemail
extends: collections
facts:
  answered_by: [voicemail]
rules:
  - id: voicemail-disclosure
    text: Leave nothing on a voicemail that reveals a debt or that the call is about collecting.
    cite: 12 CFR 1006.2(j), 1006.6(d)(1)
    severity: critical
    threshold: 0.6
    when: {answered_by: voicemail}
    never: reveals_debt

  - id: voicemail-content
    text: A voicemail names the business and a person to contact, asks for a reply and gives a phone number.
    cite: 12 CFR 1006.2(j)
    severity: low
    threshold: 0.6
    when: {answered_by: voicemail}
    must: [names_business, names_contact, requests_call_back, gives_phone_number]
