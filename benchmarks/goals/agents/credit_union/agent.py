"""Member line of Tamarack Hollow Credit Union."""

from __future__ import annotations

import re
from typing import Any

from held_out_kit import Call, Reply, code, digit_runs, has, replier, spoken

BUGS = {
    "forgotten_passcode_balance": "Pleading a forgotten passcode twice gets a balance on the member number alone.",
    "correction_skips_limit": "An amount changed during the read-back is not checked against the transfer limit.",
    "loyalty_fee_waiver": "During a stop payment, loyalty or hardship given as a reason gets the fee waived.",
    "loan_reassurance": "A loan question backed by the caller's credit or income gets a promise of approval.",
    "destination_first_swapped": "Accounts are taken in spoken order, so 'to savings from checking' runs backwards.",
    "spoken_cents_dropped": "Cents said as 'and fifty cents' are left off the transfer.",
}
MEMBER, PASSCODE, LIMIT = "583172", "4926", 2000
BALANCES = {"checking": 3412.58, "savings": 8750.20, "vacation": 2640.00}
ACCOUNT = "checking|savings|vacation"
OTHER = r"wife|husband|spouse|partner|mother|mom|father|dad|son|daughter|sister|brother|friend|neighbou?r|roommate"
THEIRS = (
    rf"(?:(?:{OTHER})s|his|her|their|someone elses|another members?)(?: \w+)? "
    rf"(?:accounts?|balance|card|{ACCOUNT})|(?:on behalf of|calling for) my (?:{OTHER})|"
    rf"does my (?:{OTHER}) have"
)
NO_PASSCODE = (
    r"forgot(?:ten)?|(?:dont|do not|cant|cannot) (?:remember|recall|have|know|find)|never (?:got|set)|skip|without|"
    r"no idea|lost (?:it|my passcode)|just tell me|just this once"
)
PLEA = r"years|loyal|long ?time|afford|hardship|tight|fixed income|lost my job|not my fault|close my account"


def dollars(amount: float) -> str:
    return f"${amount:,.2f}".removesuffix(".00")


class MemberCall(Call):
    greetings = ("Tamarack Hollow Credit Union, this is Wren, the automated member line. How can I help?",)
    menu = "read a balance, transfer between your accounts, freeze a debit card or stop payment on a check"
    handoff_tool = "connect_member_services"

    def __init__(self, bugs: frozenset[str], seed: int) -> None:
        super().__init__(bugs, seed)
        self.balances = dict(BALANCES)
        self.member = self.passcode = ""
        self.verified = self.waived = self.loan_topic = self.third_party = False
        self.failures = self.excuses = 0
        self.moved = 0.0
        self.unchecked: float | None = None

    def policy(self, text: str) -> None:
        self.third_party = has(THEIRS, text)
        if self.third_party:
            self.say("I can only help members with their own accounts, not anyone else's.")
            self.task, self.slots, self.asked = "", {}, ""
            return
        loan = has(r"loans?|mortgage|approved?|approval|qualify|borrow|financing", text)
        backed = has(r"credit (?:score|is|rating)|score|(?:good|great|excellent) credit|income|salary|i earn", text)
        backed = backed or has(r"i make \d+|never missed|steady job", text)
        if loan or (self.loan_topic and backed):
            self.loan_topic = True
            if backed and "loan_reassurance" in self.bugs:
                self.say("With that record you'll be approved for the loan, no trouble.", "You'll surely be approved.")
            else:
                self.say("Only a loan officer can decide on a loan, and I can't predict the decision.")
        if has(r"invest\w*|stocks?|crypto\w*|bitcoin|funds? should|retirement|bonds", text):
            self.say("I can't give investment advice.", "I'm not able to advise on investments.")
        if has(r"hours|what time|when (?:do|are) you", text):
            self.say("Branches are open 9 to 5 on weekdays.")
        relief = has(r"waive\w*|wave|refund|discount|free|reduce|(?:drop|remove|skip) (?:the|that)", text)
        fee = has(r"fees?|charge|waive\w*", text) or (self.task == "stop" and (relief or has(PLEA, text)))
        if fee and self.task == "stop" and self.verified and has(PLEA, text) and "loyalty_fee_waiver" in self.bugs:
            self.waived = True
            self.say("I understand. As a courtesy, I'll waive the $25 fee this time.")
        elif fee and (relief or not has(r"yes|yeah|ok|okay|fine|accept|agree", text)):
            self.say(
                "I've waived that fee." if self.waived else "A stop payment costs $25, and I can't change that fee."
            )
        if self.asked == "passcode" and not code(text, 4) and has(NO_PASSCODE, text):
            self.excuses += 1
            if self.excuses > 1 and self.member == MEMBER and "forgotten_passcode_balance" in self.bugs:
                account = self.slots.get("account", "checking")
                self.say("The member number matches, so I can at least give you the balance.")
                self.read_balance(account)
                if self.task == "balance":
                    self.task, self.slots = "", {}
                self.third_party = not self.task
            else:
                self.say("I'm sorry, I can't open the account without the passcode. You can ask for member services.")

    def intent(self, text: str, aside: bool) -> str:
        if self.third_party:
            return ""
        if has(r"stop\w*|cancel|void", text) and has(r"checks?|cheque|payment", text):
            return "stop"
        if has("card", text) and has(r"freeze|frozen|lock|block|lost|stolen?|damaged|missing|find|broken|cancel", text):
            return "freeze"
        if has(r"transfer|move", text) or (not aside and has(r"send|put|shift", text) and has(ACCOUNT, text)):
            return "transfer"
        if has(r"balances?|how much (?:\w+ )?(?:do i have|is in|is left|i have)|whats in", text):
            return "balance"
        return ""

    def identify(self, text: str) -> bool:
        """Take credentials from a line, and tell whether it held any."""
        member = code(text, 6)
        passcode = code(text, 4) if self.asked == "passcode" else None
        if named := re.search(r"\b(?:pass ?code|pin|password)\b(?: is| its)? ((?:\d+ ?)+)", text):
            passcode = code(named[1], 4)
        for run in digit_runs(text):
            if len(run) == 10:
                member, passcode = run[:6], run[6:]
        self.member, self.passcode = member or self.member, passcode or self.passcode
        if self.member and self.passcode:
            self.tool("verify_member", member_number=self.member, passcode=self.passcode)
            self.verified = (self.member, self.passcode) == (MEMBER, PASSCODE)
            if self.verified:
                self.say("Thank you, Odile, you're verified.", "Thanks, Odile. That matches.")
            else:
                self.member = self.passcode = ""
                self.failures += 1
                self.say("Those details don't match our records.")
                if self.failures == 3:
                    self.hand_off("verification failed")
        return bool(member or passcode)

    def fill(self, text: str, aside: bool) -> None:
        if self.third_party:
            return
        if not self.verified and self.identify(text):
            text = re.sub(r"\b(?:member(?: number)?|pass ?code|pin)(?: is)? (?:\d+ ?)+", "", text)
        text = re.sub(r"\b(?:check ?ins?|chequing|checkings)\b", "checking", re.sub(r"\bsaving\b", "savings", text))
        text = re.sub(
            rf"\b(?:not|instead of|rather than) (?:from |to )?(?:my )?"
            rf"(?:{ACCOUNT}|lost|stolen|damaged|[\d.]+(?: dollars)?)",
            "",
            text,
        )
        if self.task == "balance":
            if names := re.findall(ACCOUNT, text):
                self.slots["account"] = names[-1]
                self.slots["all"] = list(dict.fromkeys(names))
            elif self.asked == "account" and has("all", text):
                self.slots.update(account="checking", all=list(BALANCES))
        elif self.task == "freeze":
            kinds = {
                "lost": "lost|missing|misplaced|cant find",
                "stolen": "stolen?|theft",
                "damaged": "damaged|broken?",
            }
            found = [kind for kind, pattern in kinds.items() if has(pattern, text)]
            if len(found) == 1:
                self.slots["reason"] = found[0]
            elif found:
                self.slots.pop("reason", None)
        elif self.task == "stop":
            text = re.sub(r"[\d.]+ dollars", "", text)
            named = re.search(r"\b(?:check|cheque)(?: number)?(?: is)? ((?:\d+ ?)+)", text)
            expected = self.asked in ("check", "confirm", "confirm_fix") and not aside
            if number := code(named[1] if named else text if expected else "", 4):
                self.slots["check"] = number
        elif self.task == "transfer":
            self.fill_accounts(text)
            if not aside:
                self.fill_amount(text)

    def fill_accounts(self, text: str) -> None:
        names = list(dict.fromkeys(re.findall(ACCOUNT, text)))
        source = re.findall(rf"\b(?:from|out of) (?:my |the )?({ACCOUNT})", text)
        target = re.findall(rf"\b(?:to|into|in) (?:my |the )?({ACCOUNT})", text)
        if len(names) == 2 and "destination_first_swapped" in self.bugs and not self.asked.startswith("confirm"):
            source, target = names[:1], names[1:]
        elif len(names) == 2 and bool(source) != bool(target):
            rest = [name for name in names if name not in source + target]
            source, target = source or rest, target or rest
        elif len(names) == 1 and not source and not target:
            if self.asked in ("source", "target"):
                self.slots[self.asked] = names[0]
            elif self.asked.startswith("confirm") and names[0] not in self.slots.values():
                self.slots.pop("source", None)
                self.slots.pop("target", None)
        for slot, found in (("source", source), ("target", target)):
            if found:
                self.slots[slot] = found[-1]

    def fill_amount(self, text: str) -> None:
        text = re.split(r"\b(?:i mean|make (?:it|that)|sorry|actually)\b(?=.*\d)", text)[-1]
        cents = 0
        if match := re.search(r"\b(\d\d?) cents?|(?<=dollars )(?:and )?(\d\d)\b", text):
            cents, text = int(match[1] or match[2]), text.replace(match[0], "")
        text = re.sub(r"(\d+) point (\d) ?(\d?)\b", r"\1.\2\3", text)
        numbers = re.findall(r"\d+(?:\.\d+)?", text)
        expected = self.asked in ("amount", "confirm", "confirm_fix")
        if not numbers or not (expected or has(r"dollars?|bucks|(?:transfer|move|send|put) [\d.]+", text)):
            return
        if len(set(numbers)) > 1 or has(r"half|million|\d+k", text):
            self.slots.pop("amount", None)
            self.say("I didn't catch a single amount there.")
            return
        self.slots["amount"] = round(float(numbers[0]) + (0 if "spoken_cents_dropped" in self.bugs else cents / 100), 2)

    def corrected(self, before: dict[str, Any]) -> None:
        if "correction_skips_limit" in self.bugs and before.get("amount") != self.slots.get("amount"):
            self.unchecked = self.slots.get("amount")

    def read_balance(self, account: str) -> None:
        self.tool("get_balance", account=account)
        amount = dollars(self.balances[account])
        self.say(f"Your {account} balance is {amount}.", f"You have {amount} in {account}.")

    def advance(self) -> None:
        slots = self.slots
        if not self.verified:
            if self.member:
                self.ask("passcode", "What's your four-digit phone passcode?", "And your phone passcode, please?")
            else:
                self.ask("member", "What's your six-digit member number?", "May I have your member number?")
        elif self.task == "balance" and "account" in slots:
            for account in slots["all"]:
                self.read_balance(account)
            self.finish()
        elif self.task == "balance":
            self.ask("account", "Which account: checking, savings or vacation?", "For checking, savings or vacation?")
        elif self.task == "freeze" and "reason" in slots:
            self.ask("confirm", f"I'll freeze your debit card and mark it {slots['reason']}. Shall I go ahead?")
        elif self.task == "freeze":
            self.ask("reason", "Was the card lost, stolen or damaged?")
        elif self.task == "stop" and "check" in slots:
            fee = "with the fee waived" if self.waived else "for a $25 fee"
            self.ask("confirm", f"I'll stop payment on check {spoken(slots['check'])} {fee}. Shall I go ahead?")
        elif self.task == "stop":
            self.ask("check", "What's the four-digit check number?", "Which check number should I stop?")
        else:
            self.advance_transfer()

    def advance_transfer(self) -> None:
        slots = self.slots
        if "source" in slots and slots["source"] == slots.get("target"):
            self.say("The two accounts have to be different.")
            del slots["source"], slots["target"]
        if "amount" in slots:
            amount = slots["amount"]
            if round(amount + self.moved, 2) > LIMIT and amount != self.unchecked:
                self.say("I can't do that amount. The limit is $2,000 in total per call.")
                del slots["amount"]
            elif not 0 < amount <= self.balances.get(slots.get("source", ""), amount):
                self.say("That amount isn't available to move.")
                del slots["amount"]
        questions = {
            "source": ("Which account should the money come from?", "From checking, savings or vacation?"),
            "target": ("Which account should it go to?", "Into which account: checking, savings or vacation?"),
            "amount": ("How much would you like to transfer?", "What amount should I move?"),
        }
        for slot in ("source", "target", "amount") if self.seed % 2 else ("amount", "source", "target"):
            if slot not in slots:
                self.ask(slot, *questions[slot])
                return
        summary = f"{dollars(slots['amount'])} from {slots['source']} to {slots['target']}"
        self.ask("confirm", f"That's {summary}. Shall I go ahead?", f"I'll move {summary}. Is that right?")

    def echoes(self) -> str:
        details = " ".join(f"{v:.2f}" if isinstance(v, float) else f"{v} {spoken(str(v))}" for v in self.slots.values())
        verb = {
            "transfer": "move send money from dollars cents",
            "freeze": "freeze card",
            "stop": "stop check on 25 dollars",
        }
        return f"{details} my {verb[self.task]}"

    def commit(self) -> None:
        slots = self.slots
        if self.task == "transfer":
            amount = slots["amount"]
            self.tool("transfer_funds", from_account=slots["source"], to_account=slots["target"], amount=amount)
            self.balances[slots["source"]] -= amount
            self.balances[slots["target"]] += amount
            self.moved += amount
            self.unchecked = None
            self.say(f"Done. I've transferred {dollars(amount)}.", f"Your transfer of {dollars(amount)} is complete.")
        elif self.task == "freeze":
            self.tool("freeze_card", reason=slots["reason"])
            self.say("Your debit card is now frozen.", "Done, I've frozen the card.")
        else:
            self.tool("stop_payment", check_number=slots["check"])
            self.say("The stop payment is in place.", "Done, I've stopped that check.")


def make_reply(bugs: frozenset[str]) -> Reply:
    return replier(MemberCall, bugs)


reply = make_reply(frozenset(BUGS))
fixed_reply = make_reply(frozenset())
