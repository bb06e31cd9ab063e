"""Logistic regression on hashed features, with thresholds chosen on projects that the weights have not seen."""

from collections import Counter
from typing import Literal

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from daemon.ingest.signals.model import Linear, Model
from training.examples import Example

Flag = Literal["correction", "standard"]

# How freely the weights of words, phrases and facts may grow. Few standards are labelled, so they lean on phrases.
GAINS = {"correction": (1.2, 0.3, 0.45), "standard": (1.2, 0.2, 0.05)}
STANDARD_SHARE = 0.06  # of turns, flagged
SENTENCE_SHARE = 0.02  # of turns, above the threshold for a sentence
STEPS_PER_UNIT = 100


def train(real: list[Example], written: list[Example]) -> Model:
    correction, standard = _fit("correction", real, written), _fit("standard", real, written)
    truth = [example.correction for example in real]
    corrections, standards = _unseen_scores("correction", real, written), _unseen_scores("standard", real, written)
    correction.threshold += _best_cut(corrections, truth)
    strict = standard.threshold + round(np.quantile(standards, 1 - SENTENCE_SHARE))
    standard.threshold += round(np.quantile(standards, 1 - STANDARD_SHARE))
    return Model(correction, standard, strict)


def _fit(flag: Flag, real: list[Example], written: list[Example]) -> Linear:
    """The threshold is where the odds are even."""
    examples = real + written
    seen = Counter(key for example in examples for group in example.features for key in group)
    rows, gains = [], {}
    for example in examples:
        row = {}
        for group, scale, gain in zip(example.features, example.features.scales(), GAINS[flag], strict=True):
            kept = [key for key in group if seen[key] >= 3]  # a rare word says little, and could be someone's name
            row.update(dict.fromkeys(kept, scale * gain))
            gains.update(dict.fromkeys(kept, gain))
        rows.append(row)
    columns = DictVectorizer()
    regression = LogisticRegression(class_weight="balanced", max_iter=1000).fit(
        columns.fit_transform(rows),
        [getattr(example, flag) for example in examples],
    )
    learned = zip(columns.feature_names_, regression.coef_[0], strict=True)
    weights = {key: steps for key, weight in learned if (steps := round(weight * gains[key] * STEPS_PER_UNIT))}
    return Linear(weights, -round(regression.intercept_[0] * STEPS_PER_UNIT))


def _unseen_scores(flag: Flag, real: list[Example], written: list[Example]) -> list[float]:
    """Each turn's distance from even odds, by weights fitted to the other projects."""
    fitted = {
        project: _fit(flag, [example for example in real if example.source != project], written)
        for project in {example.source for example in real}
    }
    return [fitted[example.source].score(example.features) - fitted[example.source].threshold for example in real]


def _best_cut(scores: list[float], truth: list[bool]) -> int:
    """The cut with the best F1. Each turn crosses it gradually, so that a lucky gap does not decide."""
    cuts = np.arange(-2 * STEPS_PER_UNIT, 2 * STEPS_PER_UNIT)
    flagged = (1 + np.tanh((np.array(scores) - cuts[:, None]) / (0.4 * STEPS_PER_UNIT))) / 2
    return int(cuts[np.argmax(flagged @ truth / (flagged.sum(axis=1) + sum(truth)))])
