from collections_bot.account import Account  # with agents/ on sys.path
from collections_bot.dialogue import BUGS, CollectionsDialogue
from voice_kit.dialogue import converse

replies = converse(CollectionsDialogue(Account.from_parameters({}), BUGS), ["This is his roommate."])
