"""A chat model run in this process by transformers, with or without a LoRA adapter."""

import functools
import hashlib
import threading
from pathlib import Path
from typing import Any

from haize_voice.llm.completion import ALTERNATIVES_PER_TOKEN, ChatRequest, Completion, GeneratedToken
from haize_voice.model.base import stable_hash
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.verdict import Usage
from haize_voice.runtime.downloads import loading_with_transformers
from haize_voice.runtime.logs import log

_TORCH_LOCK = threading.Lock()
"""Sampling draws from one generator for the whole process."""


def load_weights(model: str) -> tuple[Any, Any]:
    """The model and its tokenizer, from a hub id or a folder."""
    try:
        import torch
        import transformers
    except ImportError:
        raise ModelError(
            f"running {model!r} locally needs the `transformers` extra; install it, or give the endpoint a `url`"
        ) from None
    log.info("loading the chat model %s", model)
    device, dtype = ("cuda", "auto") if torch.cuda.is_available() else ("cpu", torch.float32)
    try:
        with loading_with_transformers(model):
            tokenizer = transformers.AutoTokenizer.from_pretrained(model)
            network = transformers.AutoModelForCausalLM.from_pretrained(model, dtype=dtype).to(device)
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the chat model {model!r}: {str(error).splitlines()[0]}") from None
    if not tokenizer.chat_template:
        raise ModelError(f"{model!r} has no chat template; choose an instruction-tuned model")
    return network, tokenizer


class LocalModel:
    def __init__(self, model: str, adapter: str | None, version: str) -> None:
        """`version` only tells apart the copies that `_load_once` keeps."""
        self._name = model
        self._network, self._tokenizer = load_weights(model)
        if adapter:
            self._network = _with_adapter(self._network, adapter)

    def complete(self, request: ChatRequest) -> Completion:
        import torch

        with _TORCH_LOCK, torch.inference_mode():
            prompt = self._tokenizer.apply_chat_template(
                request.messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
            ).to(self._network.device)
            prompt_tokens = prompt["input_ids"].shape[1]
            room = getattr(self._network.config, "max_position_embeddings", 2**20) - prompt_tokens
            if room <= 0:
                raise ModelError(f"a prompt of {prompt_tokens} tokens is too long for {self._name!r}")
            max_tokens = min(request.max_tokens, room)
            if request.seed is not None:
                torch.manual_seed(request.seed)
            sampling = {"temperature": request.temperature} if request.temperature > 0 else {}
            output = self._network.generate(
                **prompt,
                **sampling,
                do_sample=bool(sampling),
                max_new_tokens=max_tokens,
                return_dict_in_generate=True,
                output_logits=request.probabilities,
            )
            written = output.sequences[0, prompt_tokens:].tolist()
            return Completion(
                text=self._tokenizer.decode(written, skip_special_tokens=True),
                tokens=tuple(map(self._token, written, output.logits or ())),
                cut_off=len(written) >= max_tokens,
                usage=Usage(input_tokens=prompt_tokens, output_tokens=len(written)),
            )

    def _token(self, chosen: int, logits: Any) -> GeneratedToken:
        likeliest = logits[0].float().softmax(-1).topk(ALTERNATIVES_PER_TOKEN)
        texts = [self._tokenizer.decode([token]) for token in likeliest.indices.tolist()]
        return GeneratedToken(
            text=self._tokenizer.decode([chosen]),
            alternatives=tuple(zip(texts, likeliest.values.tolist(), strict=True)),
        )


def _with_adapter(network: Any, folder: str) -> Any:
    try:
        import peft
    except ImportError:
        raise ModelError("loading a LoRA adapter needs the `training` extra") from None
    from safetensors import SafetensorError

    try:
        return peft.PeftModel.from_pretrained(network, folder).merge_and_unload().eval()
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"cannot load the adapter in {folder}: {str(error).splitlines()[0]}") from None


_load_once = functools.lru_cache(maxsize=2)(LocalModel)


def load_local_model(model: str, adapter: str | None = None) -> LocalModel:
    """One copy a process. An adapter is known by its weights, so that one trained again is loaded again."""
    digest = ""
    if adapter:
        weights = Path(adapter) / "adapter_model.safetensors"
        if not weights.is_file():
            raise InputError("not a LoRA adapter: adapter_model.safetensors is missing", adapter)
        digest = hashlib.sha256(weights.read_bytes()).hexdigest()
    changed_at = [path.stat().st_mtime_ns for path in sorted(Path(model).glob("*.safetensors"))]
    with _TORCH_LOCK:
        return _load_once(model, adapter, stable_hash(model, changed_at, digest))
