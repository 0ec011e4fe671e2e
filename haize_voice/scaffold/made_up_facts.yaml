# Values for facts that nobody gave. `names` matches a fact's or a tool argument's name, and `asked` an agent's
# question. The first entry that matches is taken. `on_file` marks what only the agent's records can make true.
facts:
  - {name: date_of_birth, names: 'dob|born|birth', asked: 'birth|born', value: "1984-03-09", on_file: true}
  - {name: limit, names: 'limit|\bcap\b|\bmax', value: "100.00", on_file: true}
  - {name: balance, names: 'balance|total|price|fee|debt|owed|cost', value: "1250.40", on_file: true}
  - {name: zip, names: 'zip|post', asked: 'zip|post(al )?code', value: "94107"}
  - {name: phone, names: 'phone|callback|mobile|contact', asked: 'phone|callback|mobile|number (to|where|we can|i can)|best number', value: "2025550177"}
  - {name: party_size, names: 'party|guests|people|adults|passengers|seats', asked: 'how many (people|guests|adults|passengers|of you|in your|will)|party', value: "2"}
  - {name: nights, names: 'nights|\bdays|weeks|months|duration|installments', asked: 'how many (nights|days|weeks|months)|how long', value: "3"}
  - {name: quantity, names: 'quantity|qty|\bcount|number of|\bnum\b', asked: 'how many', value: "2"}
  - {name: age, names: '\bage$', asked: '\bage\b|how old', value: "34"}
  - {name: reading, names: 'reading|mileage|odometer', asked: 'reading|mileage|odometer', value: "04450"}
  - {name: pin, names: '\bpin\b|code|digits|number|\bid$|last ?(4|four)|reference', asked: '\bpin\b|passcode|digits|(account|member|policy|order|confirmation|reference|booking) (number|id|code)', value: "4729", on_file: true}
  - {name: estimate, names: 'estimate|budget|value$', asked: 'estimate|budget|roughly how much', value: $850}
  - {name: amount, names: 'amount|payment$', asked: 'how much|what amount', value: "45.50"}
  - {name: email, names: 'mail', asked: 'e-?mail', value: jordan@example.com}
  - {name: address, names: 'address|street|location|pickup$', asked: 'address|where (should|are|is|do|would)', value: 15 Maple Street}
  - {name: destination, names: 'destination|drop ?off$', asked: 'destination|where .*(to|going|headed)\b', value: 40 Oak Road}
  - {name: size, names: '\bsize$', asked: '(what|which) size|how (big|large)', value: large}
  - {name: check_out, names: 'check ?out|end date|return da', asked: 'check(ing)?[ -]?out|leaving', value: Saturday}
  - {name: time, names: '\btime\b|slot', asked: 'what time|which time|time (works|would|of day)', value: 10 AM}
  - {name: day, names: '\bda(y|te)\b|check ?in|when', asked: '(what|which) (day|date)|when (would|do|will|did|are)|check(ing)?[ -]?in', value: Thursday}
  - {name: reason, names: 'reason|description|issue|problem|details|message|summary', asked: 'reason|describe|what happened|what.s (wrong|the (problem|issue))|message', value: it stopped working yesterday}
  - {name: first_name, names: '^first ?name$', value: Jordan}
  - {name: last_name, names: '^(last ?|sur)name$', value: Miller}
  - {name: name, names: '^((full|customer|caller|patient|guest|member|contact|passenger) )?name$|debtor|^(customer|patient|guest|caller)$', asked: '\bname\b|who am i', value: Jordan Miller}
