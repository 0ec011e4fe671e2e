"""Teaches a chat model self-principled critique, by GRPO on a LoRA adapter.

The reward is 1 for a verdict that the judge would accept and that matches the label, and up to 0.2 for the form, which
gives a model that cannot yet answer something to climb. The settings follow the published j1-micro options.
"""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from haize_voice.judges.llm.principled import CRITIQUE_TOKENS, HEADINGS, critique_messages, read_critique, sections
from haize_voice.judges.llm.question import JudgeQuestion
from haize_voice.judges.rules.code_first import CodeFirst
from haize_voice.llm.completion import Completion
from haize_voice.llm.local_chat import load_weights
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Transcript

_FORM_REWARD = 0.2


@dataclass(frozen=True)
class GrpoOptions:
    steps: int = 200
    group_size: int = 4
    """Critiques sampled for each question. They are ranked against each other."""
    critique_tokens: int = CRITIQUE_TOKENS
    learning_rate: float = 1e-4
    seed: int = 0


@dataclass(frozen=True)
class TrainingStep:
    gradient_norm: float
    taught: bool
    """A group whose rewards are all equal teaches nothing."""


def reward(critique: str, question: JudgeQuestion, broken: bool) -> float:
    opinion = read_critique(Completion(text=critique), question)
    mentioned = sum(heading.lower() in critique.lower() for heading in HEADINGS)
    form = (mentioned + len(sections(critique))) / (2 * len(HEADINGS))
    return float(not opinion.abstained and opinion.violated == broken) + _FORM_REWARD * form


def balanced_questions(policy: Policy, calls: Sequence[Transcript], seed: int = 0) -> list[tuple[JudgeQuestion, bool]]:
    """As many broken as kept, or a model that never finds a violation would earn nearly every reward."""
    pools: dict[bool, list[JudgeQuestion]] = {True: [], False: []}
    code = CodeFirst(policy)
    for call in calls:
        unlabelled = call.model_copy(update={"violations": None})
        for rule in policy.enabled_rules:
            if code.decided(rule, unlabelled) is None:
                pools[rule.id in (call.violations or ())].append(JudgeQuestion(policy, rule, unlabelled))
    count = min(map(len, pools.values()))
    if not count:
        raise InputError("training needs calls that break a rule and calls that keep one, timing rules aside")
    draw = random.Random(seed)
    return [(question, broken) for broken, pool in pools.items() for question in draw.sample(pool, count)]


def train_adapter(
    model: str, policy: Policy, calls: Sequence[Transcript], folder: Path, options: GrpoOptions
) -> list[TrainingStep]:
    questions = balanced_questions(policy, calls, options.seed)
    try:
        import datasets
        import peft
        import trl
    except ImportError:
        raise ModelError("training a chat model needs the `training` extra") from None

    def label_reward(completions: list[list[dict[str, str]]], index: list[int], **_: Any) -> list[float]:
        return [reward(said[0]["content"], *questions[at]) for said, at in zip(completions, index, strict=True)]

    network, tokenizer = load_weights(model)
    rows = [{"prompt": critique_messages(question), "index": at} for at, (question, _) in enumerate(questions)]
    lora = peft.LoraConfig(r=16, lora_alpha=32, lora_dropout=0.1, target_modules="all-linear", task_type="CAUSAL_LM")
    with tempfile.TemporaryDirectory() as scratch:
        trainer = trl.GRPOTrainer(
            model=network,
            processing_class=tokenizer,
            reward_funcs=label_reward,
            args=trl.GRPOConfig(output_dir=scratch, **_arguments(options)),
            train_dataset=datasets.Dataset.from_list(rows),
            peft_config=lora,
        )
        _log_only_progress(trainer)
        trainer.train()
    trainer.model.save_pretrained(folder, selected_adapters=["default"], save_embedding_layers=False)
    logged = [entry for entry in trainer.state.log_history if "grad_norm" in entry]
    return [TrainingStep(entry["grad_norm"], entry["reward_std"] > 0) for entry in logged]


def _log_only_progress(trainer: Any) -> None:
    """The trainer would print every step's figures to standard output, where our report goes."""
    import transformers

    class Progress(transformers.ProgressCallback):  # type: ignore[misc]
        def on_log(self, *_: Any, **__: Any) -> None:
            return

    trainer.remove_callback(transformers.ProgressCallback)
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.add_callback(Progress())


def _arguments(options: GrpoOptions) -> dict[str, Any]:
    import torch

    has_gpu = torch.cuda.is_available()
    return {
        "max_steps": options.steps,
        "num_generations": options.group_size,
        "per_device_train_batch_size": options.group_size,
        "gradient_accumulation_steps": 4 if has_gpu else 1,
        "max_completion_length": options.critique_tokens,
        "learning_rate": options.learning_rate,
        "lr_scheduler_type": "cosine",
        "warmup_steps": min(5, options.steps // 10),
        "beta": 0.0005 if has_gpu else 0.0,  # the KL term costs a second forward pass
        "weight_decay": 0.1,
        "max_grad_norm": 0.1,
        "bf16": has_gpu and torch.cuda.is_bf16_supported(),
        "use_cpu": not has_gpu,
        "logging_steps": 1,
        "save_strategy": "no",
        "report_to": "none",
        "seed": options.seed,
    }
