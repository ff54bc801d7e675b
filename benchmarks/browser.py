"""Headless Chromium at the size of a phone, for the browser tests and the screenshots."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

HOW_TO_GET_ONE = "no Chromium is on PATH: install it, with `sudo apt install chromium` on Debian"
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    if not find_chromium():
        raise OSError(HOW_TO_GET_ONE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=[*_QUIET, *flags])


def new_phone(browser: Browser, dark: bool = False, scale: float = 1) -> Page:
    """Each has its own cookies, so the server takes it for another guest."""
    context = browser.new_context(
        viewport={"width": 390, "height": 844},
        device_scale_factor=scale,
        is_mobile=True,
        has_touch=True,
        color_scheme="dark" if dark else "light",
    )
    context.set_default_timeout(60_000)
    return context.new_page()
