"""Changes of light and texture that are made afresh each time that an example is drawn. None changes a label."""

import torch
from torch import Tensor
from torch.nn import functional


def augmented(pictures: Tensor) -> Tensor:
    """A batch of bytes with the channels last, as the same in floats.

    Blurs and enlargements are matrix products, which on many small pictures are faster than PyTorch's own.
    """
    x = pictures.permute(0, 3, 1, 2).contiguous() / 255
    count, _, rows, columns = x.shape

    def normal(spread: float, *shape: int, chance: float = 1.0) -> Tensor:
        values = torch.randn(count, *(shape or (1, 1, 1)), device=x.device) * spread
        return values * (torch.rand(count, 1, 1, 1, device=x.device) < chance)

    def field(spread: float, channels: int, cell: int, chance: float) -> Tensor:
        coarse = normal(spread, channels, rows // cell + 1, columns // cell + 1, chance=chance)
        down, across = (
            functional.interpolate(torch.eye(side // cell + 1, device=x.device)[None], side, mode="linear")[0]
            for side in (rows, columns)
        )
        return down.T @ (coarse * normal(1).abs()) @ across

    def blurred(reach: int) -> Tensor:
        down, across = (torch.ones(n, n, device=x.device).tril(reach).triu(-reach) for n in (rows, columns))
        return (down / down.sum(0)).T @ x @ (across / across.sum(0))

    # How much fine and middling detail there is tells a render from a photo, so it must say nothing else.
    fine, middling = x - blurred(1), x - blurred(3)
    x = x + fine * normal(0.4, chance=0.5) + middling * normal(0.25, chance=0.5)
    grey = middling.mean(1, keepdim=True)
    x = x + (grey.roll(1, 2) - grey) * normal(0.25, chance=0.2) + (grey.roll(1, 3) - grey) * normal(0.25, chance=0.2)
    light = normal(0.13) + normal(0.02, 3, 1, 1) + field(0.15, 1, 32, 0.4) + field(0.08, 1, 6, 0.3)
    x = x.clamp(min=1e-3) ** normal(0.12).exp() * light.exp()
    veil = normal(0.09, chance=0.25).abs() * normal(0.12, 3, 1, 1).exp()
    x = x + veil * (1 - x) + field(0.015, 3, 3, 0.25) + field(0.02, 1, 1, 0.3)
    return (255 * x.clamp(0, 1)).permute(0, 2, 3, 1)
