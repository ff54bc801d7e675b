from typing import Annotated

import typer

from icewatch.options import AsJson, DataFolder, SettingsFile
from icewatch.output import emit, say, show_qr

_HOTSPOT_ADDRESS = "10.42.0.1"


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

    from icewatch.settings import load_settings
    from referee.club.guests import codes_in
    from web.auth import invitation
    from web.lan import lan_addresses

    chosen = load_settings(settings, data=data)
    kept = codes_in(chosen.data)
    host = f"{chosen.name}.local" if chosen.name else next(iter(lan_addresses()), "localhost")
    address = f"http://{host}:{chosen.port}"
    codes = {
        "wifi": wifi and make_wifi_data(wifi, wifi_password, "WPA" if wifi_password else None),
        "join": invitation(address, kept.table),
        "host": invitation(address, kept.host),
    }
    if as_json:
        emit(codes)
        return
    captions = {
        "wifi": f"Join the Wi-Fi {wifi}" + (f", with the password {wifi_password}" if wifi_password else ""),
        "join": f"Join the table at {address}, with the code {kept.table}",
        "host": f"Become host with the code {kept.host}. Hosts can delete games, so keep this one to yourself",
    }
    for purpose, content in codes.items():
        if content:
            say(f"{captions[purpose]}:")
            show_qr(content)
    if wifi:
        say(f"On the hotspot, http://{_HOTSPOT_ADDRESS}:{chosen.port} also works.")
