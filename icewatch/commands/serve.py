from icewatch.options import AsJson, CameraSource, DataFolder, Host, Port, SettingsFile


def command(
    camera: CameraSource = None,
    host: Host = None,
    port: Port = None,
    data: DataFolder = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Referee games for the phones on this network."""
    from contextlib import closing

    from hardware.phone import Phone
    from hardware.sources import open_camera
    from icewatch.announcing import announced
    from icewatch.serving import greet, wait_until_stopped
    from icewatch.settings import load_settings
    from referee.store import Store
    from web.network import lan_addresses
    from web.server import Server

    chosen = load_settings(settings, camera=camera, host=host, port=port, data=data)
    with (
        open_camera(chosen.camera) as frames,
        closing(Store(chosen.data, chosen.photo_budget_mb * 10**6)) as store,
        # A phone's photo names the match that it shows, so it does not queue up as a camera's frame.
        Server(store, chosen.host, chosen.port, None if isinstance(frames, Phone) else frames) as server,
        announced(chosen.name, server.port, lan_addresses),
    ):
        greet(server, as_json)
        wait_until_stopped(server)
