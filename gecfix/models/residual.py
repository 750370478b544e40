"""The ILN paper's residual features, on torch tensors in training and numpy arrays in serving."""

from typing import Any

MAX_CHANGE_LOG_ODDS = 12  # bounds the MLM head's contribution to the score of the S tag


def build_residual_features(variant: str, tuned: Any, reference: Any) -> list[Any]:
    """Table 1, as pieces to concatenate.

    `reference` is the static embedding for SA and SC, or the frozen encoder's output for DA and DC.
    """
    if variant == "none":
        return [tuned]
    return [tuned - reference] if variant.endswith("A") else [reference, tuned - reference]
