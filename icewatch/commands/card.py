from typing import Annotated

import typer

from icewatch.options import AsJson, DataFolder, SettingsFile
from icewatch.output import complain, emit, say, show_qr, why_browsers_warn

_ANDROID = (
    "The hotspot may have no internet, and Android may then prefer mobile data.\n"
    "If the page does not open, choose to stay connected when asked, or turn mobile data off."
)


def command(
    wifi: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name of the Pi's hotspot, if it has one.")
    ] = None,
    wifi_password: Annotated[str | None, typer.Option(metavar="TEXT", envvar="ICEWATCH_WIFI_PASSWORD")] = None,
    data: DataFolder = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Print the QR codes to keep beside a Pi that has no screen."""
    from segno.helpers import make_wifi_data

    from icewatch.mdns import rival
    from icewatch.settings import load_settings
    from referee.club.guests import codes_in
    from web.auth import invitation
    from web.lan import HOTSPOT_ADDRESS, Listener

    chosen = load_settings(settings, data=data)
    kept = codes_in(chosen.data)
    listener = Listener(chosen.host, chosen.port, chosen.name, chosen.secure_port)
    address, secure = (listener.named_address(secure) or listener.address(secure=secure) for secure in (False, True))
    if other := rival(chosen.name):
        address, secure = listener.address(), listener.address(secure=True)
        complain(
            f"{other} is already called {chosen.name}.local, so this card holds an address, which may change. "
            "Give this machine another `name` in the settings."
        )
    hotspot = Listener(HOTSPOT_ADDRESS, chosen.port).address()
    codes = {
        "wifi": wifi and make_wifi_data(wifi, wifi_password, "WPA" if wifi_password else None),
        "join": invitation(address, kept.table),
        "hotspot": wifi and invitation(hotspot, kept.table),
        "host": invitation(secure, kept.host),
    }
    if as_json:
        emit(codes)
        return
    captions = {
        "wifi": f"Join the Wi-Fi {wifi}" + (f", with the password {wifi_password}" if wifi_password else ""),
        "join": f"Join the table at {address}, with the code {kept.table}",
        "hotspot": f"If that does not open on the Wi-Fi {wifi}, join at {hotspot}",
        "host": f"Become host with the code {kept.host}. Hosts can delete games, so keep this one to yourself",
    }
    for purpose, content in codes.items():
        if content:
            say(f"{captions[purpose]}:")
            show_qr(content)
            if purpose == "host" and secure != address and not chosen.certificate:
                say(why_browsers_warn(address))
            if purpose == "hotspot":
                say(f"{_ANDROID}\n")  # Above the host's code, which an owner may cut off.
