"""Plus's generator alone, for a table with no outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cgain.data.encoding import Encoder
from cgain.errors import InputError
from cgain.methods.interface import Fit, Method, Risks, Task
from cgain.methods.plus.generator.model import Generator
from cgain.schema import Schema, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.training.context import Context


@dataclass(frozen=True, eq=False)
class GeneratorModel:
    """A `SavableModel` that fills gaps and draws them, and gives no risk."""

    encoder: Encoder
    generator: Generator

    def risk(self, values: Values) -> Risks:
        """Raises InputError."""
        raise InputError("This model was fitted without an outcome, so it gives no risk.")

    def impute(self, values: Values) -> Values:
        """Each gap's expected value, or its likeliest level."""
        return self.generator.impute(values)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What the model file keeps."""
        parts = {"encoder": self.encoder.arrays(), "generator": self.generator.arrays()}
        return {}, join_parts(parts)

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        """The model that `state` described."""
        generator = Generator.restore(schema, part_of(arrays, "generator"))
        return cls(Encoder(**part_of(arrays, "encoder")), generator)


@dataclass
class PlusImputerMethod(Method):
    """It has no settings, and nothing to choose on development rows, so it learns from them too."""

    name = "plus_imputer"
    label = "Plus's generator"
    description = "draws the gaps from a Bayesian mixture of Gaussian copulas"
    saved_as = "cgain.methods.plus.generator.method:GeneratorModel"
    gives_risk = False

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """A generator for each task and seed. No outcome is read."""
        from cgain.methods.plus.generator.fit import fit_generator

        def fit_one(task: Task, seed: int) -> Fit:
            rows = task.pooled()
            encoder = Encoder.fit(task.schema, rows.values)
            generator = fit_generator(task.schema, rows.values, None, rows.patients, seed)
            return Fit(GeneratorModel(encoder, generator), np.empty(0))

        return [[fit_one(task, seed) for seed in seeds] for task in tasks]
