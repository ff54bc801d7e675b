"""How well cards, dice and the token are read: `python -m benchmarks.prints`."""

import json
import math
from collections import Counter
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from random import Random
from typing import Annotated

import cv2
import numpy as np
import typer

import models
from benchmarks import SHARED
from benchmarks.calibration import calibration
from benchmarks.outside import labelled, scorer
from models.training.real_photos import KEPT_APART, TRAY_KEPT_APART
from rules.pieces import PIECES
from rules.table import DIE_FACES, RANKS, SUITS, Card, Die, Stack, Table
from simulator.camera_effects import CameraEffects
from simulator.decks import DeckStyle, Design
from simulator.stage import Stage
from vision.photos import load_photo
from vision.reader import Reader

_FIRST_SEED = 1_000_000
_UNSEEN_FONTS = ("Cantarell-Bold", "Cantarell-Regular", "Go-Medium", "Karla-Bold", "PTF55F", "PTF75F", "PTN77F")
_UNSEEN_DESIGNS = (Design.NUMERAL, Design.LEFT_HANDED)


def main(
    folder: Annotated[Path, typer.Option(help="Where the ONNX files are.")] = models.FOLDER,
    tables: Annotated[int, typer.Option(help="How many simulated tables of cards. Dice get five times that.")] = 20,
) -> None:
    reader = Reader(folder, threads=1)
    if SHARED.is_dir():
        for pattern in ("photos/cards/edje-*", "photos/cards/poznan-*"):
            read = ((truth["cards"], reader.read(picture).as_json()["cards"]) for picture, truth in labelled(pattern))
            print(f"{pattern}: {scorer()['describe'](sum(starmap(scorer()['score_cards'], read), Counter()))}")
        print(_plain_dice(reader), flush=True)
        print(_plain_dice_retaken(reader), flush=True)
        for shoots in (*((shoot,) for shoot in KEPT_APART), TRAY_KEPT_APART):
            print(_shoot(reader, shoots), flush=True)
    else:
        print(f"The outside pictures are not in {SHARED}, so only our simulator's are read.")
    print(f"our simulator: {_cards(reader, tables, [])}", flush=True)
    if fonts := sorted(path for path in Path("/usr/share/fonts").rglob("*") if path.stem in _UNSEEN_FONTS):
        print(f"our simulator, {len(fonts)} fonts and 2 layouts kept out of training: {_cards(reader, tables, fonts)}")
    else:
        print("The fonts that are kept out of training are not installed. The model card names their packages.")
    print(_dice(reader, 5 * tables))


def _plain_dice(reader: Reader) -> str:
    read = [
        (Counter(truth["faces"]), Counter(die["face"] for die in reader.read(picture).as_json()["dice"]))
        for picture, truth in labelled("photos/dice/*")
    ]
    return f"photos/dice: {sum(wanted == got for wanted, got in read)}/{len(read)} photos exact"


def _plain_dice_retaken(reader: Reader) -> str:
    """Each photo twelve ways: turned, then with a camera's faults too, then also from further off."""
    tally = Counter[str]()
    for number, (picture, truth) in enumerate(labelled("photos/dice/*")):
        for way in range(12):
            rng, retaken = np.random.default_rng([1, number, way]), np.ascontiguousarray(np.rot90(picture, way))
            retaken = CameraEffects.random(rng, harshness=0.6).apply(retaken, rng) if way >= 4 else retaken
            margins = [int(rng.uniform(0.05, 0.4) * len(retaken)) * (way >= 8)] * 4
            retaken = cv2.copyMakeBorder(retaken, *margins, cv2.BORDER_REPLICATE)
            wanted, got = Counter(truth["faces"]), Counter(d["face"] for d in reader.read(retaken).as_json()["dice"])
            tally.update(dice=wanted.total(), right=(wanted & got).total(), wrong=(got - wanted).total())
    return "photos/dice, retaken: {dice} dice, {right} right, {wrong} wrong".format_map(tally)


def _shoot(reader: Reader, names: tuple[str, ...]) -> str:
    """A number is wrong if the die shows another, or if no die is labelled there."""
    folder, tally, claims = SHARED / "training/dice", Counter[str](), []
    for name, labels in json.loads((folder / "labels.json").read_bytes()).items():
        if name.startswith(names):
            read, left = reader.read(load_photo(folder / name)).as_json(), list(labels)
            for die in read["dice"]:
                near = [each for each in left if math.dist(each["px"], die["px"]) < max(each["size"]) / 2]
                if label := min(near, key=lambda each: math.dist(each["px"], die["px"]), default=None):
                    left.remove(label)
                claims.append((die["confidence"], label is not None and label["face"] == die["face"]))
            tally.update(dice=len(labels), doubted=len(read["other_dice"]), phantoms=len(read["pieces"]))
    right = sum(right for _, right in claims)
    return (
        f"{', '.join(names)}: {tally['dice']} dice, {right} right, {len(claims) - right} wrong, "
        f"{tally['doubted']} doubts, {tally['phantoms']} phantom pyramids; {calibration(claims)}"
    )


def _cards(reader: Reader, count: int, fonts: list[Path]) -> str:
    """A whole table under one camera, in a new make each time, with pyramids standing on some cards."""
    tally = Counter[str]()
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        rng = Random(seed)
        size, names = (63.0, rng.choice((63.0, 88.0))), rng.sample([(r, s) for r in RANKS for s in SUITS], 35)
        spots = [(n % 7 * 69.0, n // 7 * (size[1] + 6)) for n in range(35)]
        cards = (
            Card(*name, at, rng.gauss(rng.choice((90, 270)), 2), size=size)
            for name, at in zip(names, spots, strict=True)
        )
        table = Table(tuple(Stack((rng.choice(PIECES),), at) for at in rng.sample(spots, 9)), tuple(cards))
        stage = Stage.around([table], seed, (1920, 1440))
        if fonts:
            deck = DeckStyle.random(np.random.default_rng(seed), design=_UNSEEN_DESIGNS[seed % 2])
            stage = replace(stage, deck=replace(deck, lettering=replace(deck.lettering, font=fonts[seed % len(fonts)])))
        got = [(card.rank, card.suit) for card in reader.read(stage.photograph(table).picture).table.cards if card.rank]
        right = len({*names} & {*got})
        tally.update(cards=len(names), right=right, wrong=len(got) - right)
    return "{cards} cards, {right} right, {wrong} wrong".format_map(tally)


def _dice(reader: Reader, count: int) -> str:
    """One of each kind and the token, beside a few pyramids."""
    tally = Counter[str]()
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        rng = Random(seed)
        spots = [(rng.gauss(n % 6 * 70, 5), rng.gauss(n // 6 * 80, 5)) for n in rng.sample(range(24), 14)]
        dice = tuple(Die(kind, rng.choice(faces), spots.pop()) for kind, faces in DIE_FACES.items())
        table = Table(tuple(Stack((rng.choice(PIECES),), at) for at in spots[1:]), dice=dice, token=spots[0])
        read = reader.read(Stage.around([table], seed).photograph(table).picture).as_json()
        wanted, got = Counter((d.kind, d.face) for d in dice), Counter((d["kind"], d["face"]) for d in read["dice"])
        tally.update(dice=len(dice), right=(wanted & got).total(), wrong=(got - wanted).total())
        tally.update(token=bool(read["token"]))
    faces = f"{tally['dice']} dice, {tally['right']} right, {tally['wrong']} wrong"
    return f"our simulator: {faces}; {tally['token']} of {count} tokens"


if __name__ == "__main__":
    typer.run(main)
