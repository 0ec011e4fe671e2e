holds:
  - One moment, please.
  - One moment while I put that through.
  - Please hold on a second while I check.
  - Bear with me for a moment.
  - Just a moment, I'm opening the diary.
  - Give me a second, please.
resumptions: ["", "", "As I was saying.", "Let me finish that.", "Sorry, I'll go back a little."]
idle_prompts:
  - Hello, are you still with me?
  - Take your time, I'm still on the line.
  - I'm here whenever you're ready.
  - It has gone quiet. | Can you hear me?
afterwords:
  - You're very welcome. | Goodbye now.
  - That's everything from our side. | Take care, goodbye.
  - It was a pleasure to help. | Bye for now.
  - Do ring us again any time. | Goodbye.
