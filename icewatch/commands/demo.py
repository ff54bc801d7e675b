from icewatch.options import AsJson, Host, Port


def command(host: Host = None, port: Port = None, as_json: AsJson = False) -> None:
    """Watch Icewatch referee a game of Homeworlds through a simulated camera."""
    from icewatch.demo import demonstration
    from icewatch.serving import greet, prepare_for_many_threads, wait_until_stopped

    prepare_for_many_threads()
    with demonstration(host or "0.0.0.0", port) as (server, match):
        greet(server, as_json, f"#/matches/{match.id}")
        wait_until_stopped(server)
