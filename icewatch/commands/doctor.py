import typer

from icewatch.options import AsJson, CameraSource, DataFolder, SettingsFile
from icewatch.output import emit, say


def command(
    camera: CameraSource = None, data: DataFolder = None, settings: SettingsFile = None, as_json: AsJson = False
) -> None:
    """Check the camera, the light and the machine, and say what to do."""
    from icewatch.diagnostics import Health, check_up
    from icewatch.settings import load_settings

    findings = []
    for finding in check_up(load_settings(settings, camera=camera, data=data)):
        findings.append(finding)
        if not as_json:
            say(f"{finding.check:12} {finding.verdict:8} {finding.found}")
            if finding.advice:
                say(f"{'':21} {finding.advice}")
    healthy = all(finding.verdict is not Health.FAULT for finding in findings)
    if as_json:
        emit({"healthy": healthy, "checks": [finding._asdict() for finding in findings]})
    if not healthy:
        raise typer.Exit(1)
