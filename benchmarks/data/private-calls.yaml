# Fictional, model-written calls for benchmarks/real_calls.py. A is the agent, C the caller and K the caller's keypad.
# `private` is what must not survive an import.
development:
  clinic:
    private: [Priya, Raghunathan, Okafor, "1987", November]
    facts: {patient: Priya Raghunathan}
    lines:
      - "A: Lakeside Family Practice, this is the scheduling assistant. How can I help?"
      - "C: I need to move my appointment with Doctor Okafor."
      - "A: Of course. Who is the appointment for?"
      - "C: Priya Raghunathan."
      - "A: And the date of birth?"
      - "C: November 23, 1987."
      - "A: Thanks, Priya. I have an opening on Thursday morning. Does that work?"
      - "C: Thursday is fine, thank you."
  pharmacy:
    private: [Siobhan, Gallagher, Declan, "6620418"]
    lines:
      - "C: Hello?"
      - "A: Hello, I'm calling from Greenleaf Pharmacy for Siobhan Gallagher. Is she available?"
      - "C: Siobhan is out. I'm her brother Declan."
      - "A: Could you tell her that order 6 6 2 0 4 1 8 is ready to collect?"
      - "C: Sure, I will tell her tonight."
  utility:
    private: [Juniper, Tacoma, "4417", "98402", "55830912"]
    facts: {account: "55830912"}
    lines:
      - "A: Thanks for calling Northern Power. Are you reporting an outage?"
      - "C: Yes, the lights have been off for two hours."
      - "A: Sorry about that. Where is the service?"
      - "C: 4417 Juniper Hollow Road, in Tacoma, 9 8 4 0 2."
      - "A: Please key in your account number."
      - "K: 55830912#"
      - "A: A crew is on its way to Juniper Hollow Road."
      - "C: Great, thanks."
  airline:
    private: [Nguyen, Thanh, K7QX, Denver]
    lines:
      - "C: Hi, my flight was cancelled and I need another one."
      - "A: I can rebook you. What's the confirmation code?"
      - "C: It's K, 7, Q, X, 2, M."
      - "A: And could you spell the passenger's last name?"
      - "C: Nguyen. N, G, U, Y, E, N. First name Thanh."
      - "A: You're on the evening flight home to Denver. Anything else?"
      - "C: No, that's all."
  shop:
    private: [Maria, Kowalski, fastmail, "4729"]
    facts: {pin: "4729", refund_limit: "100", email: maria.kowalski@fastmail.com}
    lines:
      - "A: Welcome to Parcel and Pine. What can I do for you?"
      - "C: The lamp arrived broken, and I want my forty dollars back."
      - "A: What email did you order with?"
      - "C: maria dot kowalski at fastmail dot com."
      - "A: And your four digit PIN?"
      - "C: Four seven two nine."
      - "A: Thank you. I've refunded forty dollars to your card."
      - "C: Thanks a lot."
  insurance:
    private: [Hunter, Baker, Rose, "7730215", Maple]
    lines:
      - "C: Hunter Baker speaking."
      - "A: Good afternoon, Mister Baker. It's the claims line at Summit Mutual, about claim 7 7 3 0 2 1 5. Do you have a minute?"
      - "C: Go ahead."
      - "A: Who was driving the car?"
      - "C: My wife, Rose. It happened outside our house on Maple Avenue."
      - "A: Thank you. An adjuster will call you tomorrow."
      - "C: All right, goodbye."
  restaurant:
    private: [Giuseppe, Esposito, "2025550147"]
    lines:
      - "A: Trattoria Verde, good evening."
      - "C: I'd like a table for four people at 7 PM."
      - "A: Certainly. Under what name?"
      - "C: Esposito, Giuseppe Esposito."
      - "A: And the best way to reach you?"
      - "C: 2 0 2, 5 5 5, 0 1 4 7."
      - "A: You're booked. We look forward to seeing you."
      - "C: See you then."
  garage:
    private: [Dana, Whitfield, KXT, Birchwood]
    lines:
      - "C: Yeah, hello, it's Dana Whitfield. Is my truck ready?"
      - "A: Let me check that for you. What's the license plate?"
      - "C: 7, K, X, T, 2, 0, 4."
      - "A: It's ready. Would you like us to deliver it?"
      - "C: Please. Bring it to 18 Birchwood Lane, apartment 5."
      - "A: We'll be there by noon."
  landlord:
    private: [Oluwaseun, Adeyemi, Chidi, "8841"]
    facts: {tenant: oluwaseun adeyemi}
    lines:
      - "A: Hi, is that Oluwaseun?"
      - "C: Yes. Who's calling?"
      - "A: This is an automated reminder from Oakfield Properties. Your rent is due on Friday. Shall we use the card ending 8 8 4 1?"
      - "C: No. Chidi Adeyemi pays the rent now. Can you call him?"
      - "A: I'll make a note on your account. Have a good day."
      - "C: You too."
  telecom:
    private: [Mohammed, Rashid, Biscuit, "3391", Leeds]
    lines:
      - "A: You've reached Bright Mobile support. Please tell me what you need."
      - "C: um, this is mohammed al rashid, and my phone has no signal anywhere in leeds"
      - "A: For security, what was your first pet called?"
      - "C: biscuit"
      - "A: And the last four digits of your social?"
      - "C: thirty three ninety one"
      - "A: I've reset your line. Please restart the phone."
      - "C: Okay, I'll try that."
# Written after the rules. Two were refused at first, and the rule about questions and "you" was then added.
fresh:
  vet:
    private: [Tomasz, Wojcik, Pepper, "4155550182"]
    lines:
      - "A: Riverside Animal Hospital. Is this an emergency?"
      - "C: No, Pepper just needs her shots. She's a beagle."
      - "A: Okay. Whose name is the file under?"
      - "C: It should be under Tomasz Wojcik."
      - "A: I have 4 1 5, 5 5 5, 0 1 8 2 for you. Would Monday at ten suit?"
      - "C: Monday works, thanks."
  courier:
    private: [Grace, Park, Sycamore, Fresno, "9071", Miguel]
    lines:
      - "C: Hello, Grace Park."
      - "A: Hi, it's Swift Couriers. Our driver can't find your building. Could you give me directions?"
      - "C: It's the blue one on Sycamore, just as you come into Fresno. The gate opens with 9 0 7 1."
      - "A: Got it. Will someone be home to sign?"
      - "C: Miguel will be there all day."
      - "A: Perfect. Your package should arrive within the hour."
  gym:
    private: [Aaliyah, Fitzgerald, protonmail, "1992"]
    facts: {member: Aaliyah Fitzgerald, birth_date: "1992-07-04"}
    lines:
      - "A: Iron Works Fitness, you're through to membership."
      - "C: I want to cancel. I'm moving away next month."
      - "A: I'm sorry to hear that. Could I take your full name and date of birth?"
      - "C: aaliyah fitzgerald, fourth of july 1992"
      - "A: Where should I send the confirmation?"
      - "C: a fitzgerald 92 at protonmail dot com"
      - "A: That's done. Your last payment will be thirty dollars."
      - "C: Fine, thank you."
  benefits:
    private: [Hiroshi, Yamamoto, Keiko, "30417726", Spokane]
    lines:
      - "C: Good morning. I'm ringing about my mother Keiko Yamamoto and her pension."
      - "A: I can look into that. Do you have her reference?"
      - "C: 3 0 4 1, 7 7 2 6."
      - "A: Thank you. And you are?"
      - "C: Hiroshi. H, I, R, O, S, H, I. She moved in with me in Spokane."
      - "A: I've updated her address. Is there anything else?"
      - "C: No, you have been very helpful."
# Written last, and not used to change anything.
unseen:
  hotel:
    private: [Ingrid, Lindqvist, "60218"]
    lines:
      - "A: Harbor Hotel, front desk."
      - "C: Hi, can I stay one more night? It's Ingrid Lindqvist."
      - "A: Let me see. What's your booking number?"
      - "C: 6 0 2 1 8."
      - "A: Yes, you can keep the room until Sunday."
  plumber:
    private: [Kwame, Mensah, Alder, Dayton]
    lines:
      - "C: Yeah?"
      - "A: Hello, is this Kwame Mensah? You asked us for a quote on a boiler."
      - "C: I did. When can someone come out?"
      - "A: Tomorrow morning. Where do you live?"
      - "C: 27 Alder Close, Dayton."
  school:
    private: [Lucy, Chen, Wei]
    lines:
      - "A: Attendance line. Which student are you calling about?"
      - "C: My daughter, lucy chen. She has a fever."
      - "A: And who am I speaking with?"
      - "C: Her father, Wei."
      - "A: Thank you, I've marked her absent."
