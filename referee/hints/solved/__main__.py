import numpy as np

from referee.hints.solved import FOLDER, hijinks, treehouse

for name, solve in {"treehouse": treehouse.solve, "hijinks": hijinks.solve}.items():
    np.savez_compressed(FOLDER / f"{name}.npz", chances=np.round(255 * solve()).astype(np.uint8))
    print(f"Solved {name}.")
