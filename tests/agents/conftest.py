import sys

from haize_voice.model.bundled import bundled_folder

# The agents are scripts, which import their packages from their own folder.
sys.path.insert(0, str(bundled_folder("agents")))
