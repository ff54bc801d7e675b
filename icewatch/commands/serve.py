from typing import Annotated

import typer

from icewatch.options import AsJson, CameraSource, DataFolder, Host, Port, Rotation, SettingsFile


def command(
    camera: CameraSource = None,
    more_cameras: Annotated[
        list[str] | None, typer.Option("--more-camera", metavar="INDEX|URL|PATH", help="One more, for another table.")
    ] = None,
    rotate: Rotation = None,
    host: Host = None,
    port: Port = None,
    https_port: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=65535, help="For the host, and phones as cameras. By default, port + 443."
        ),
    ] = None,
    data: DataFolder = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Referee games for the phones on this network."""
    from contextlib import ExitStack, closing

    from hardware.sources import open_camera
    from icewatch.mdns import announced
    from icewatch.serving import greet, prepare_for_many_threads, wait_until_stopped
    from icewatch.settings import load_settings
    from referee.storage.store import Store
    from web.certificates import SuppliedCertificate
    from web.lan import lan_addresses
    from web.server import Https, Server

    chosen = load_settings(
        settings,
        camera=camera,
        rotate=rotate,
        more_cameras=more_cameras or None,
        host=host,
        port=port,
        https_port=https_port,
        data=data,
    )
    supplied = SuppliedCertificate(chosen.certificate, chosen.certificate_key) if chosen.certificate else None
    https = None if chosen.secure_port is None else Https(chosen.secure_port, supplied)
    prepare_for_many_threads()
    with ExitStack() as opened:
        cameras = []
        for name, rotation in ((chosen.camera, chosen.rotate), *((name, None) for name in chosen.more_cameras)):
            if name.lower() != "none":
                cameras.append(opened.enter_context(open_camera(name)))
                cameras[-1].rotation = rotation
        store = opened.enter_context(closing(Store(chosen.data, chosen.photo_budget_mb * 10**6)))
        server = opened.enter_context(Server(store, chosen.host, chosen.port, cameras, chosen.name, https))
        opened.enter_context(announced(chosen.name, server.port, lan_addresses))
        greet(server, as_json)
        wait_until_stopped(server, greet_again=not as_json)
