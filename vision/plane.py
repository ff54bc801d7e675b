"""Fitting the table's plane to the pieces on it, and with it their sizes and poses.

The three sizes have one shape, so a size is only a width against the plane. Upright axes give the
tilt; the scale is the one that puts every width on one of the three that exist.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import least_squares

from rules.pieces import Piece, Size, base_heights
from vision.crops import Array
from vision.network import log_odds, sigmoid, softmax
from vision.pinhole import PinholeCamera
from vision.stack_reader import StackPrediction

_SIZES = list(Size)
_BASES = np.array([size.base_mm for size in Size])
_STEP_BETWEEN = np.subtract.outer(np.arange(3), np.arange(3)) + 2
FLAT_LIFT = 0.48
"""How high the middle of a flat piece's base is, in base widths."""
FLAT_REACH = 0.96
"""The share of a flat piece's height that it covers along the table."""

# Errors to expect: of a log width, and of a tip in base widths.
_WIDTH_ERROR, _TIP_ERROR = 0.04, 0.11
# The settings are log focal length over the picture's diagonal, log millimetres a pixel, the lean, and the barrel.
_USUAL = np.array([-0.2, 0.0, 0.0, -0.65, 0.06])
_USUAL_SPREAD = np.array([0.45, np.inf, 0.25, 0.5, 0.1])
_MOUNTED_SPREAD = np.array([0.04, 0.03, 0.03, 0.03, 0.02])
_LIMITS = np.array([(-1.4, -np.inf, -1.4, -1.4, 0), (1.6, np.inf, 1.4, 1.4, 0.35)])
_FOCAL, _SCALE = np.eye(len(_USUAL))[:2]
_RIVAL_MARGIN = 6.0


@dataclass(frozen=True)
class Plane:
    camera: PinholeCamera
    flat: Array
    """For each stack, the chance that it lies flat."""
    sizes: list[Array]
    """For each stack, the chance of each size in each layer."""
    real: Array
    """For each stack, the chance that it is one, now that its width and pose have been held against the plane."""
    scale_is_sure: bool


def fit_plane(
    predictions: Sequence[StackPrediction],
    size: tuple[int, int],
    stock: Mapping[Piece, int] | None,
    like: PinholeCamera | None,
    held: bool = False,
) -> Plane:
    """`like` is the camera of the last picture. If `held`, it is known not to have moved."""
    if not predictions:
        return Plane(like or _camera(size, _USUAL), np.zeros(0), [], np.zeros(0), True)
    problem = _Problem(predictions, size, stock, like)
    fits = [problem.as_before()] if held else sorted(map(problem.refined, problem.starts()), key=lambda f: -f.evidence)
    # Several starts may settle on one answer, which must not count twice.
    rivals = [fit for i, fit in enumerate(fits) if all(abs(fit.scale - other.scale) > 0.12 for other in fits[:i])]
    weights = softmax(np.array([fit.evidence for fit in rivals]))
    layers = np.average([np.concatenate(fit.sizes) for fit in rivals], 0, weights)
    sizes = np.split(layers, problem.bottoms[1:])
    best = rivals[0]
    return Plane(_camera(size, best.settings), best.flat, sizes, best.real, bool(weights[0] > 0.9))


def _camera(size: tuple[int, int], settings: Array) -> PinholeCamera:
    focal = float(np.hypot(*size) * np.exp(settings[0]))
    *_, x, y, barrel = settings.tolist()
    return PinholeCamera(size, focal, focal * float(np.exp(settings[1])), (x, y), barrel)


def _settings(camera: PinholeCamera) -> Array:
    logs = np.log([camera.focal / np.hypot(*camera.size), camera.distance / camera.focal])
    return np.array([*logs, *camera.lean, camera.barrel])


def unlikeliness(errors: Array) -> Array:
    """Minus the log density of errors in units of their spread, with tails for the odd gross one."""
    return 2.5 * np.log1p(errors**2 / 4)


@dataclass(frozen=True)
class _Fit:
    settings: Array
    flat: Array
    sizes: list[Array]
    evidence: float = 0.0
    scale: float = 0.0
    """The mean log width of the pieces in millimetres."""
    real: Array = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True)
class _Shapes:
    """The stacks in millimetres, if their likeliest sizes and poses are right."""

    flat: Array
    lift: Array
    length: Array
    bases: Array
    raised: Array
    """Like `bases`, one for each layer of every stack: its height above the table."""


class _Problem:
    def __init__(
        self,
        predictions: Sequence[StackPrediction],
        size: tuple[int, int],
        stock: Mapping[Piece, int] | None,
        like: PinholeCamera | None,
    ) -> None:
        self.predictions, self.size = predictions, size
        self.before = _settings(like) if like and like.size == size else None
        self.most = np.bincount([p.size - 1 for p in stock], list(stock.values()), 3) if stock else None
        self.feet, self.tips = np.array([(each.axis.foot, each.axis.tip) for each in predictions]).swapaxes(0, 1)
        self.spans = np.array([each.axis.width for each in predictions])
        self.trust = np.array([each.real for each in predictions])
        self.flat_odds = np.array([each.flat for each in predictions])
        self.owner = np.repeat(np.arange(len(predictions)), [len(each.widths) for each in predictions])
        self.bottoms = np.unique(self.owner, return_index=True)[1]
        self.widths = np.concatenate([each.widths for each in predictions])
        # The layers of one stack err together, so they do not each get a whole vote.
        self.votes = (self.trust / np.sqrt(np.bincount(self.owner)))[self.owner]
        # Narrow pieces are measured less well.
        self.width_error = np.hypot(_WIDTH_ERROR, 0.6 / self.widths)
        self.size_scores = np.log(np.concatenate([each.sizes for each in predictions]) + 0.02) * 0.7

    def starts(self) -> list[_Fit]:
        """The tilt from shapes alone, then each scale that suits the widths about as well as the best."""
        guess = _Fit(_USUAL, sigmoid(self.flat_odds), [each.sizes for each in self.predictions])
        shapes = self._shapes(guess)
        scale = np.median(np.log(shapes.bases / self.widths))
        pointing = ((self.tips - self.feet) * np.exp(scale) / shapes.length[:, None])[~shapes.flat]
        lean = np.clip(np.median(pointing, 0), -0.9, 0.9) if len(pointing) else _USUAL[2:4]
        tilted = self._solved(np.array([_USUAL[0], scale, *lean, _USUAL[4]]), shapes, sized=False)

        shifts = np.arange(-0.8, 0.8, 0.02)
        options = [tilted + zoom * _FOCAL for zoom in (-0.7, -0.35, 0, 0.35, 0.7, 1.1)]
        misses = np.array([self._misses(_camera(self.size, settings), shapes) for settings in options])
        cost = unlikeliness((misses[:, None] + shifts[:, None, None]) / self.width_error[:, None])
        evidence = np.log(np.exp(self.size_scores - cost).sum(-1)) @ self.votes
        evidence -= np.array([((settings[0] - _USUAL[0]) / _USUAL_SPREAD[0]) ** 2 / 2 for settings in options])[:, None]
        best = evidence.max(0)
        peaks = [i for i in np.argsort(-best) if best[i] == best[max(i - 5, 0) : i + 6].max()]
        starts = [options[evidence[:, i].argmax()] + shifts[i] * _SCALE for i in peaks[:3]
                  if self.most is not None or best[i] > best.max() - 2 * _RIVAL_MARGIN]  # fmt: skip
        return [replace(guess, settings=settings) for settings in (*starts, self.before) if settings is not None]

    def as_before(self) -> _Fit:
        assert self.before is not None
        return self._weighed(
            self._weighed(_Fit(self.before, sigmoid(self.flat_odds), [each.sizes for each in self.predictions]))
        )

    def refined(self, fit: _Fit) -> _Fit:
        for _ in range(2):
            fit = self._weighed(fit)
            fit = replace(fit, settings=self._solved(fit.settings, self._shapes(fit), sized=True))
        return self._weighed(fit)

    def _shapes(self, fit: _Fit) -> _Shapes:
        stacks = [[_SIZES[index] for index in layers.argmax(1)] for layers in fit.sizes]
        heights = [base_heights(sizes) for sizes in stacks]
        flat = fit.flat > 0.5
        lift = np.array([sizes[0].base_mm for sizes in stacks]) * FLAT_LIFT * flat
        length = np.array([raised[-1] + sizes[-1].height_mm for raised, sizes in zip(heights, stacks, strict=True)])
        bases = np.array([size.base_mm for sizes in stacks for size in sizes])
        return _Shapes(flat, lift, length, bases, np.where(flat[self.owner], lift[self.owner], np.concatenate(heights)))

    def _millimetres(self, camera: PinholeCamera, shapes: _Shapes) -> Array:
        """How wide each layer is, by this camera."""
        places = camera.to_table(self.feet, shapes.lift)
        return self.widths / camera.per_mm(np.c_[places[self.owner], shapes.raised])

    def _misses(self, camera: PinholeCamera, shapes: _Shapes) -> Array:
        return np.log(self._millimetres(camera, shapes)[:, None] / _BASES)

    def _tip_errors(self, camera: PinholeCamera, shapes: _Shapes) -> tuple[Array, Array]:
        """How far each tip is from where it should be if the stack stands, and if it lies; in units of the error."""
        # Scaled to the width as measured, so that a wrong size does not pass for a wrong pose.
        swell = np.bincount(self.owner, self._millimetres(camera, shapes)) / np.bincount(self.owner, shapes.bases)
        length = shapes.length * swell
        standing = camera.to_pixels(np.c_[camera.to_table(self.feet), length])
        base = camera.to_table(self.feet, shapes.bases[self.bottoms] * swell * FLAT_LIFT)
        pointing = camera.to_table(self.tips) - base
        reach = pointing * (length * FLAT_REACH / np.maximum(np.hypot(*pointing.T), 1e-6))[:, None]
        lying = camera.to_pixels(np.c_[base + reach, np.zeros(len(base))])
        unit = np.hypot(_TIP_ERROR * self.spans, 0.06 * np.hypot(*(self.tips - self.feet).T))[:, None]
        return (standing - self.tips) / unit, (lying - self.tips) / unit

    def _solved(self, settings: Array, shapes: _Shapes, sized: bool) -> Array:
        def errors(trial: Array) -> Array:
            camera = _camera(self.size, trial)
            standing, lying = self._tip_errors(camera, shapes)
            tips = np.where(shapes.flat[:, None], lying, standing) * self.trust[:, None]
            widths = np.log(self._millimetres(camera, shapes) / shapes.bases) / (self.width_error if sized else 0.3)
            return np.concatenate([tips.ravel(), widths * np.sqrt(self.votes), *self._oddness(trial)])

        start = np.clip(settings, _LIMITS[0] + 0.01, _LIMITS[1] - 0.01)
        return least_squares(errors, start, bounds=_LIMITS, loss="cauchy", f_scale=2, ftol=3e-3, max_nfev=12).x

    def _oddness(self, settings: Array) -> list[Array]:
        usual = (settings - _USUAL) / _USUAL_SPREAD
        return [usual] if self.before is None else [usual, (settings - self.before) / _MOUNTED_SPREAD]

    def _weighed(self, fit: _Fit) -> _Fit:
        """Poses and sizes by this camera, and how well it all hangs together."""
        camera, shapes = _camera(self.size, fit.settings), self._shapes(fit)
        standing, lying = (np.hypot(*errors.T) for errors in self._tip_errors(camera, shapes))
        # A flat tip may lie anywhere on a ring, so being on it says less than being on the one upright spot.
        flat = sigmoid(self.flat_odds + 1.8 * np.log1p(2 * standing**2) - np.log1p(2 * lying**2) - 0.3)
        tip_errors = np.where(flat > 0.5, lying, standing)
        misses = self._misses(camera, self._shapes(replace(fit, flat=flat)))
        support = np.exp(self.size_scores - unlikeliness(misses / self.width_error[:, None]))
        sizes = [_through_stack(support[self.owner == i], each.steps) for i, each in enumerate(self.predictions)]
        evidence = np.log(support.sum(1)) @ self.votes - unlikeliness(tip_errors) @ self.trust
        evidence -= sum(unlikeliness(oddness).sum() for oddness in self._oddness(fit.settings))
        if self.most is not None:
            counted = np.concatenate(sizes).T @ self.trust[self.owner]
            evidence -= 1.5 * np.maximum(counted - self.most, 0).sum()
        width_errors = np.bincount(self.owner, np.abs(misses).min(1)) / np.bincount(self.owner)
        # Nine real stacks in ten come within these errors, and lose nothing.
        misfits = np.maximum(tip_errors - 2, 0) + 15 * np.maximum(width_errors - 0.08, 0)
        real = sigmoid(log_odds(self.trust) - misfits)
        return _Fit(fit.settings, flat, sizes, float(evidence), float(misses.mean()), real)


def _through_stack(support: Array, steps: Array) -> Array:
    """Each layer's size, given its own width and how it compares with its neighbours (forward-backward)."""
    if len(support) == 1:
        return support / support.sum()
    links = (steps[:-1, _STEP_BETWEEN] + 0.01) ** 0.8
    below, above = np.ones_like(support), np.ones_like(support)
    for level, link in enumerate(links):
        below[level + 1] = (below[level] * support[level]) @ link
    for level in reversed(range(len(links))):
        above[level] = links[level] @ (above[level + 1] * support[level + 1])
    belief = below * support * above
    return belief / belief.sum(1, keepdims=True)
